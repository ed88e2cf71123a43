import { RefreshCw } from "lucide-preact";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { loadDirectory } from "../../state/models";
import { Command } from "./Command";
import { installCommand, type Standing } from "./standing";

export function Runtime({ standing }: { standing: Standing }) {
  const { runtime, hostCli, overrideVariable: variable } = standing;
  if (!runtime.available) return <Missing standing={standing} />;
  return (
    <Section title={t("cli.runtime")}>
      <div class="card rows">
        <div class="row wraps">
          <div>
            <strong>{runtime.version ? t("cli.version", runtime) : t("cli.versionUnknown")}</strong>
            {runtime.path && <code class="hint">{runtime.path}</code>}
            {runtime.skew && runtime.expectedVersion && <p class="hint">{t("cli.skew", runtime)}</p>}
            {hostCli && <p class="hint">{t("cli.hostUnused", hostCli)}</p>}
          </div>
          <Badge>{runtime.source === "override" ? variable : t("cli.onPath")}</Badge>
        </div>
      </div>
    </Section>
  );
}

function Missing({ standing }: { standing: Standing }) {
  const variable = standing.overrideVariable;
  return (
    <Section title={t("cli.runtime")} actions={<LookAgain />}>
      {standing.runtime.error === "override-invalid" ? (
        <Callout tone="danger" quiet>
          {t("cli.overrideInvalidText", { variable })}
        </Callout>
      ) : (
        <div class="card padded cli-block">
          <div>
            <strong>{t("cli.notInstalled")}</strong>
            <p class="hint">{t("cli.installText", { variable })}</p>
          </div>
          <Command text={installCommand(standing)} />
        </div>
      )}
    </Section>
  );
}

/** What is done in a terminal on the server is not announced. */
export function LookAgain() {
  const { busy, run } = useAction();
  return (
    <Button icon={RefreshCw} busy={busy} onClick={() => run(loadDirectory)}>
      {t("cli.lookAgain")}
    </Button>
  );
}
