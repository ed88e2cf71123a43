import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { number } from "../../i18n/format";
import { legible } from "./legible";

type Input = Record<string, unknown>;

const TELLING = ["command", "pattern", "query", "url", "path"];
const BLOCKS: Record<string, string> = { command: "command", content: "", old_string: "removed", new_string: "added" };
const LONG = 12;

/** The argument that says most about a call, for a single line. */
export function preview(input: Input): string {
  const found = [...TELLING.map((name) => input[name]), ...Object.values(input)].find((one) => typeof one === "string");
  return legible(found?.slice(0, 200) ?? "");
}

/** Every argument, whole. */
export function Arguments({ input }: { input: Input }) {
  return (
    <dl class="arguments">
      {Object.entries(input).map(([name, value]) => {
        const text = legible(typeof value === "string" ? value : JSON.stringify(value, null, 2));
        const lines = text.replace(/\n$/, "").split("\n").length;
        const isBlock = Object.hasOwn(BLOCKS, name) || lines > 1;
        return (
          <div key={name} class={isBlock ? "block" : undefined}>
            <dt class="caption">
              {legible(named("argument", name))}
              {lines > LONG && ` · ${t("tool.lines", { count: number(lines) })}`}
            </dt>
            <dd>
              {isBlock ? (
                <pre class={`output ${BLOCKS[name] ?? ""}`} tabindex={0}>
                  {text}
                </pre>
              ) : typeof value === "boolean" ? (
                t(value ? "common.yes" : "common.no")
              ) : (
                <code>{text}</code>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
