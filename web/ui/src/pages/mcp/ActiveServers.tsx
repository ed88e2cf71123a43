import { Plug } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Problem } from "../../api/problem";
import type { McpServer } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Callout, ProblemNote } from "../../components/Callout";
import { EmptyCard } from "../../components/Empty";
import { Link } from "../../components/Link";
import { isKey, t } from "../../i18n";
import { Section } from "../../shell/Page";
import { navigate } from "../../state/router";
import { ACTIVE, CATALOG } from "./addresses";
import { ServerCard } from "./ServerCard";

interface Props {
  servers: McpServer[];
  fileProblems?: string[];
  onChanged: () => Promise<void>;
}

export function ActiveServers({ servers, fileProblems = [], onChanged }: Props) {
  const connected = servers.filter(({ status }) => status === "connected").length;
  const count = servers.length > 0 && (
    <Badge tone={connected ? "success" : "neutral"}>
      {t("mcp.connectedCount", { connected, count: servers.length })}
    </Badge>
  );
  return (
    <Section title={t("mcp.yours")} hint={t("mcp.hint")} actions={count}>
      <SignInOutcome servers={servers} />
      {fileProblems.length > 0 && (
        <Callout tone="warning">
          <p>{t("mcp.fileProblems")}</p>
          <pre>{fileProblems.join("\n")}</pre>
        </Callout>
      )}
      {servers.length === 0 && (
        <EmptyCard icon={Plug} text={t("mcp.empty")}>
          <Link class="button" href={CATALOG}>
            {t("mcp.browse")}
          </Link>
        </EmptyCard>
      )}
      {servers.map((server) => (
        <ServerCard key={server.id} server={server} onChanged={onChanged} />
      ))}
    </Section>
  );
}

/** What the address says when the browser comes back from an authorisation server. It is said once. */
function SignInOutcome({ servers }: { servers: McpServer[] }) {
  const [query] = useState(() => new URLSearchParams(location.search));
  useLayoutEffect(() => void (query.size && navigate(ACTIVE, { replace: true })), []);
  const code = query.get("signInError");
  // Anybody can write a link, so an unknown code is not repeated.
  if (code) return <ProblemNote problem={new Problem(isSignInCode(code) ? code : "mcp_sign_in_failed")} />;
  const server = servers.find(({ id, status }) => id === query.get("signedIn") && status === "connected");
  return server ? <Callout tone="success">{t("mcp.signedIn", server)}</Callout> : null;
}

const isSignInCode = (code: string) => code.startsWith("mcp_") && isKey(`error.${code}`);
