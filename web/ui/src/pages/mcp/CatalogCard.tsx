import { Check } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { McpEntry } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { Field } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { Link } from "../../components/Link";
import { language, t } from "../../i18n";
import { Outward } from "./Outward";

const TONES: Record<McpEntry["licenseKind"], Tone> = {
  permissive: "success",
  copyleft: "warning",
  proprietary: "warning",
  unknown: "neutral",
};

interface Props {
  entry: McpEntry;
  installed: boolean;
  onInstalled: () => Promise<void>;
}

export function CatalogCard({ entry, installed, onInstalled }: Props) {
  const { name, keys, licenseKind, memoryStore } = entry;
  const [showsGuide, setShowsGuide] = useState(false);
  const [isAsking, setAsking] = useState(false);
  const { busy, problem, run } = useAction();
  const asksFirst = keys.length > 0 || entry.setup === "manual";
  const install = (values: Record<string, string>) =>
    api
      .post("/mcp/registry/{entry_id}/install", { path: { entry_id: entry.id }, body: { values, env: {} } })
      .then(onInstalled);

  return (
    <article class="card mcp-card" aria-label={name}>
      <header>
        <span class="tile" aria-hidden>
          {name.slice(0, 2)}
        </span>
        <div>
          <strong class="truncate">{name}</strong>
          <p class="hint truncate">{entry.maker}</p>
        </div>
        <Badge tone={TONES[licenseKind]} title={licenceNote(entry)}>
          {t(`mcpLicence.${licenseKind}`)}
        </Badge>
      </header>
      <p class="mcp-description">{entry.description[language.value]}</p>
      {showsGuide && <Guide entry={entry} />}
      <ProblemNote problem={problem} />
      <footer>
        <Button
          icon={installed ? Check : undefined}
          disabled={installed || memoryStore}
          busy={busy}
          onClick={() => (asksFirst ? setAsking(true) : run(() => install({})))}
        >
          {t(installed ? "mcp.installed" : "mcp.install")}
        </Button>
        {memoryStore ? (
          <Link class="button ghost" href="/import">
            {t("mcp.toImport")}
          </Link>
        ) : (
          <Button variant="ghost" onClick={() => setShowsGuide(!showsGuide)}>
            {t(showsGuide ? "mcp.hideGuide" : "mcp.guide")}
          </Button>
        )}
      </footer>
      {isAsking && (
        <FormDialog
          title={t("mcp.installNamed", entry)}
          action={t("mcp.installAndConnect")}
          onSubmit={(form) => install(Object.fromEntries(keys.map((key) => [key.name, form.text(key.name)])))}
          onClose={() => setAsking(false)}
        >
          <Guide entry={entry} />
          {keys.map((key, at) => (
            <KeyField key={key.name} asked={key} autofocus={at === 0} />
          ))}
        </FormDialog>
      )}
    </article>
  );
}

function KeyField({ asked, autofocus }: { asked: McpEntry["keys"][number]; autofocus: boolean }) {
  const { name, kind, required, url } = asked;
  const label = asked.label[language.value];
  const isSecret = kind === "secret" || kind === "bearer";
  return (
    <div class="field">
      <Field
        label={required ? label : t("mcp.optional", { label })}
        hint={kind === "path" ? t("mcp.pathHint") : undefined}
        name={name}
        {...(isSecret ? { type: "password", autocomplete: "new-password" } : { autocomplete: "off" })}
        autofocus={autofocus}
        required={required}
      />
      {url && <Outward href={url} label={t("mcp.getKey")} />}
    </div>
  );
}

function Guide({ entry }: { entry: McpEntry }) {
  const parts = entry.guide[language.value].split("`");
  return (
    <div class="mcp-guide">
      <p>{parts.map((part, at) => (at % 2 ? <code>{part}</code> : part))}</p>
      <code class="hint">{entry.url ?? [entry.command, ...entry.args].join(" ")}</code>
      <p class="hint">{licenceNote(entry)}</p>
      <Outward href={entry.homepage} label={t("mcp.homepage")} />
    </div>
  );
}

const licenceNote = (entry: McpEntry) => t(entry.url ? "mcp.hostedNote" : "mcp.licenceNote", entry);
