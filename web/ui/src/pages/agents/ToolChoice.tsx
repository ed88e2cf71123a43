import { api } from "../../api/http";
import { ProblemNote } from "../../components/Callout";
import { Choice } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";

/** An empty list stands for all tools. So a selection always names memory's, which come with every list anyway. */
export function ToolChoice({ chosen, onChange }: { chosen: string[]; onChange: (tools: string[]) => void }) {
  const { value, problem } = useLoaded(() => api.get("/tools"));
  if (!value) return <ProblemNote problem={problem} />;
  const always = value.tools.filter(({ category }) => category === "memory").map(({ name }) => name);
  const select = (names: string[]) => onChange([...new Set([...names, ...always])]);
  const toggle = (name: string) =>
    select(chosen.includes(name) ? chosen.filter((one) => one !== name) : [...chosen, name]);
  return (
    <div class="field">
      <div class="tool-choice-bar">
        <span class="label">{t("model.tools")}</span>
        <Choice
          label={t("model.tools")}
          value={chosen.length ? "some" : "all"}
          options={[
            ["all", t("agents.allTools")],
            ["some", t("agents.someTools")],
          ]}
          onChange={(mode) => (mode === "all" ? onChange([]) : select([]))}
        />
      </div>
      {chosen.length > 0 && (
        <div class="tool-choice">
          {[...new Set(value.tools.map(({ category }) => category))].map((group) => (
            <fieldset key={group}>
              <legend class="caption">{named("category", group)}</legend>
              {value.tools
                .filter(({ category }) => category === group)
                .map(({ name, description }) => (
                  <label key={name} class="check" title={description}>
                    <input
                      type="checkbox"
                      checked={chosen.includes(name) || always.includes(name)}
                      disabled={always.includes(name)}
                      onChange={() => toggle(name)}
                    />
                    <code>{name}</code>
                  </label>
                ))}
            </fieldset>
          ))}
        </div>
      )}
      <p class="hint">{t("agents.toolsHint")}</p>
    </div>
  );
}
