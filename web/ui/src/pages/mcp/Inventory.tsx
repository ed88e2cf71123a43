import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { McpServer, Schema } from "../../api/types";
import { useRevision } from "../../api/useRevision";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Disclosure } from "../../components/Disclosure";
import { Loading } from "../../components/Empty";
import { type Entries, Field, Form, SearchBox } from "../../components/Form";
import { useAction, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { legible } from "../tools/legible";

/** The tools, resources and prompts that a server offers. */
export function Inventory({ server, onClose }: { server: McpServer; onClose: () => void }) {
  const path = { server_id: server.id };
  const { value, problem } = useLoaded(() => api.get("/mcp/servers/{server_id}", { path }), [useRevision("mcp")]);
  const [query, setQuery] = useState("");
  const matches = ({ name, description }: { name: string; description: string | null }) =>
    `${name} ${description ?? ""}`.toLowerCase().includes(query.trim().toLowerCase());

  const tools = value?.tools.filter(matches).map(({ name, description, readOnly }) => (
    <Offer key={name} name={name} description={description} badge={readOnly && t("mcp.readOnly")}>
      <p class="hint">{t(readOnly ? "mcp.readOnlyHint" : "mcp.actsHint")}</p>
    </Offer>
  ));
  const resources = value?.resources.filter(matches).map(({ name, description, uri }) => (
    <Offer key={uri} name={name} description={description}>
      <Trial
        action={t("mcp.read")}
        load={(form) => api.post("/mcp/servers/{server_id}/resources/read", { path, body: { uri: form.text("uri") } })}
      >
        <Field label="URI" name="uri" defaultValue={uri} autocomplete="off" required />
      </Trial>
    </Offer>
  ));
  const prompts = value?.prompts.filter(matches).map((prompt) => (
    <Offer key={prompt.name} name={prompt.name} description={prompt.description}>
      <Trial
        action={t("mcp.fillIn")}
        load={(form) => api.post("/mcp/servers/{server_id}/prompts/get", { path, body: filledIn(prompt, form) })}
      >
        {prompt.arguments.map(({ name, description, required }) => (
          <Field key={name} label={name} name={name} hint={description ?? undefined} required={required} />
        ))}
      </Trial>
    </Offer>
  ));

  return (
    <Dialog title={server.name} drawer onClose={onClose}>
      <SearchBox label={t("mcp.searchOffers")} onQuery={setQuery} />
      <ProblemNote problem={problem} />
      {!value && !problem && <Loading />}
      <Offers title={t("model.tools")} hint={t("mcp.toolsHint", server)} rows={tools} />
      <Offers title={t("mcp.resources")} rows={resources} />
      <Offers title={t("mcp.prompts")} rows={prompts} />
      {[tools, resources, prompts].every((rows) => rows?.length === 0) && <p class="hint">{t("mcp.nothingFound")}</p>}
    </Dialog>
  );
}

function filledIn(prompt: Schema["McpPrompt"], form: Entries): Schema["McpPromptRequest"] {
  const given = prompt.arguments.filter(({ name }) => form.text(name));
  return { name: prompt.name, arguments: Object.fromEntries(given.map(({ name }) => [name, form.text(name)])) };
}

function Offers({ title, hint, rows }: { title: string; hint?: string; rows?: ComponentChildren[] }) {
  if (!rows?.length) return null;
  return (
    <Section title={title} hint={hint}>
      <div class="card mcp-offers">{rows}</div>
    </Section>
  );
}

interface OfferProps {
  name: string;
  description: string | null;
  badge?: string | false;
  children: ComponentChildren;
}

function Offer({ name, description, badge, children }: OfferProps) {
  const summary = (
    <>
      <code class="truncate">{legible(name)}</code>
      {badge && <Badge>{badge}</Badge>}
    </>
  );
  return (
    <Disclosure class="mcp-offer" summary={summary}>
      <div>
        {description && <p class="server-text">{legible(description)}</p>}
        {children}
      </div>
    </Disclosure>
  );
}

interface TrialProps {
  action: string;
  load: (form: Entries) => Promise<Schema["McpText"]>;
  children: ComponentChildren;
}

function Trial({ action, load, children }: TrialProps) {
  const { busy, problem, run } = useAction();
  const [text, setText] = useState<string | null>(null);
  return (
    <Form onSubmit={(form) => run(async () => setText((await load(form)).text))}>
      {children}
      <footer>
        <Button type="submit" busy={busy}>
          {action}
        </Button>
      </footer>
      <ProblemNote problem={problem} />
      {text !== null && !problem && (
        <pre class="output" tabindex={0}>
          {text}
        </pre>
      )}
    </Form>
  );
}
