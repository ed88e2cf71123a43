import { Plus, Regex, Trash } from "lucide-preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import type { Schema } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Empty } from "../../components/Empty";
import { Choice, Field, Form } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { useEdits } from "../../components/useEdits";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { confirmWith } from "../../state/toasts";
import { actionOptions, type ChangePolicy } from "./policy";

type Pattern = Schema["CustomPattern"];

export function CustomPatterns({ stored, change }: { stored: Pattern[]; change: ChangePolicy }) {
  const id = useId();
  const { edited, setEdited, saved } = useEdits<Pattern[]>();
  const [sent, setSent] = useState<Pattern[]>([]);
  const { busy, problem, run } = useAction();
  const rows = edited ?? stored;
  // A fault stays with its row when others are removed, and goes when that row is edited.
  const [, faultIndex, faultField] = /^custom\.(\d+)\.(\w+)$/.exec(String(problem?.values.field)) ?? [];
  const faulty = sent[Number(faultIndex)];

  const focus = (selector: string) =>
    [...document.querySelectorAll<HTMLElement>(`[id="${id}"] ${selector}`)].at(-1)?.focus();
  useLayoutEffect(() => focus("[aria-invalid=true]"), [problem]);
  useLayoutEffect(() => void (rows.at(-1)?.name === "" && focus("[name=name]")), [rows.length]);

  async function save() {
    setSent(rows);
    await change(() => ({ custom: rows }));
    saved();
    confirmWith(t("privacy.saved"));
  }

  function rowOf(row: Pattern, index: number) {
    const edit = (changes: Partial<Pattern>) => setEdited(rows.with(index, { ...row, ...changes }));
    const bind = (name: "name" | "pattern") => ({
      name,
      value: row[name],
      autocomplete: "off",
      "aria-invalid": row === faulty && name === faultField,
      onInput: ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) => edit({ [name]: value }),
    });
    return (
      <li class="pattern">
        <Field label={t("keys.name")} placeholder={t("patterns.nameExample")} {...bind("name")} />
        <Field label={t("patterns.expression")} placeholder="CASE-\d{6}" {...bind("pattern")} />
        <Choice
          label={t("patterns.action")}
          value={row.action}
          options={actionOptions()}
          onChange={(action) => edit({ action })}
        />
        <IconButton
          icon={Trash}
          label={t("patterns.remove", { number: index + 1 })}
          onClick={() => setEdited(rows.toSpliced(index, 1))}
        />
        {row === faulty && <ProblemNote problem={problem} />}
      </li>
    );
  }

  return (
    <Section
      title={t("patterns.title")}
      hint={t("patterns.hint")}
      actions={
        <Button icon={Plus} onClick={() => setEdited([...rows, { name: "", pattern: "", action: "mask" }])}>
          {t("patterns.add")}
        </Button>
      }
    >
      <Form class="card padded" onSubmit={() => run(save)}>
        {rows.length ? (
          <ul id={id} class="form">
            {rows.map(rowOf)}
          </ul>
        ) : (
          <Empty icon={Regex} text={t("patterns.empty")} />
        )}
        {!faulty && <ProblemNote problem={problem} />}
        {edited && (
          <footer>
            <Button variant="ghost" onClick={() => setEdited(null)}>
              {t("common.cancel")}
            </Button>
            <Button type="submit" variant="primary" busy={busy}>
              {t("common.save")}
            </Button>
          </footer>
        )}
      </Form>
    </Section>
  );
}
