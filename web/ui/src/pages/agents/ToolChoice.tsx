import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { useRevision } from "../../api/useRevision";
import { ProblemNote } from "../../components/Callout";
import { Choice } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { toggled } from "../../components/lists";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { ServedTools } from "./ServedTools";

async function load() {
  const [{ tools }, { servers }] = await Promise.all([api.get("/tools"), api.get("/mcp/servers")]);
  return { tools, servers };
}

/** An empty list stands for all tools. So a selection always names memory's, which come with every list anyway. */
export function ToolChoice({ chosen, onChange }: { chosen: string[]; onChange: (tools: string[]) => void }) {
  const { value, problem } = useLoaded(load, [useRevision("mcp")]);
  const [initial] = useState(chosen);
  if (!value) return <ProblemNote problem={problem} />;
  // A team's members get theirs, whatever the list says.
  const ofTeams = value.tools.filter(({ category }) => category === "team").map(({ name }) => name);
  const builtIn = value.tools.filter(({ server, name }) => server === null && !ofTeams.includes(name));
  const known = [...value.tools.map(({ name }) => name), ...value.servers.map(({ allTools }) => allTools)];
  // Of a server that is away or gone. They stay on the list until they are unticked.
  const away = [...new Set([...initial, ...chosen])].filter((name) => !known.includes(name));
  const always = value.tools.filter(({ category }) => category === "memory").map(({ name }) => name);
  const select = (names: string[]) =>
    onChange([...new Set([...names, ...always])].filter((name) => !ofTeams.includes(name)));
  const toggle = (name: string) => select(toggled(chosen, name));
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
          {[...new Set(builtIn.map(({ category }) => category))].map((group) => (
            <fieldset key={group} data-category={group}>
              <legend class="caption">{named("category", group)}</legend>
              {builtIn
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
          {value.servers.map((server) => (
            <ServedTools
              key={server.id}
              server={server}
              tools={value.tools.filter((tool) => tool.server === server.name)}
              chosen={chosen}
              onToggle={toggle}
            />
          ))}
          {away.length > 0 && (
            <fieldset class="served">
              <legend class="caption">{t("mcp.toolsAway")}</legend>
              {away.map((name) => (
                <label key={name} class="check">
                  <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
                  <code>{name}</code>
                </label>
              ))}
            </fieldset>
          )}
        </div>
      )}
      <p class="hint">{t("agents.toolsHint")}</p>
    </div>
  );
}
