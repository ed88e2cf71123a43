import { useState } from "preact/hooks";
import { Button } from "../../components/Button";
import { t } from "../../i18n";
import { number } from "../../i18n/format";
import type { DiffLine } from "./diff";
import { legible } from "./legible";

const FOLD_AFTER = 40;
const TAGS = { added: "ins", removed: "del", kept: "span", hunk: "span", remark: "span" } as const;

export function DiffView({ lines }: { lines: DiffLine[] }) {
  const [unfolded, setUnfolded] = useState(false);
  const shown = unfolded ? lines : lines.slice(0, FOLD_AFTER);
  return (
    <div class="diff">
      <table aria-label={t("tool.diff")}>
        <tbody>
          {shown.map(({ kind, text, before, after }) => {
            const Tag = TAGS[kind];
            return (
              <tr class={kind}>
                <td>{before}</td>
                <td>{after}</td>
                <td>
                  <Tag>{legible(text)}</Tag>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {lines.length > FOLD_AFTER && (
        <Button variant="ghost" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? t("thread.showLess") : t("tool.allLines", { count: number(lines.length) })}
        </Button>
      )}
    </div>
  );
}

export function DiffSize({ lines }: { lines: DiffLine[] }) {
  const count = (wanted: DiffLine["kind"]) => number(lines.filter(({ kind }) => kind === wanted).length);
  return (
    <span class="hint">
      <span class="is-success">+{count("added")}</span> <span class="is-danger">−{count("removed")}</span>
    </span>
  );
}
