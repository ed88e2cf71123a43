import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { useRevision } from "../../api/useRevision";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Loading } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { Tabs } from "../../components/Tabs";
import { t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { navigate } from "../../state/router";
import { ActiveServers } from "./ActiveServers";
import { ACTIVE, CATALOG } from "./addresses";
import { Catalog } from "./Catalog";
import { ServerEditor } from "./ServerEditor";

export function Mcp({ at }: { at?: string }) {
  const { value, problem, reload } = useLoaded(() => api.get("/mcp/servers"), [useRevision("mcp")]);
  const [isAdding, setAdding] = useState(false);
  const tab = at === "catalog" ? CATALOG : ACTIVE;
  const showAdded = () => reload().then(() => navigate(ACTIVE));

  const actions = value && (
    <Button class="mcp-add" icon={Plus} onClick={() => setAdding(true)}>
      {t("mcp.add")}
    </Button>
  );
  return (
    <Page title={t("mcp.title")} actions={actions}>
      <Tabs
        label={t("mcp.title")}
        current={tab}
        tabs={[
          [ACTIVE, t("mcp.active")],
          [CATALOG, t("mcp.catalog")],
        ]}
      />
      <Column key={tab} wide>
        <ProblemNote problem={problem} />
        {!value && !problem && <Loading />}
        {value && tab === ACTIVE && <ActiveServers {...value} onChanged={reload} />}
        {value && tab === CATALOG && <Catalog servers={value.servers} onInstalled={showAdded} />}
      </Column>
      {isAdding && <ServerEditor onSaved={showAdded} onClose={() => setAdding(false)} />}
    </Page>
  );
}
