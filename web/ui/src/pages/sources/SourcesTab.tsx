import { FolderSearch } from "lucide-preact";
import { api } from "../../api/http";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { Empty, Pending } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { toggled } from "../../components/lists";
import { t } from "../../i18n";
import { findProject } from "../../state/projects";
import { canChat, isAdmin } from "../../state/session";
import type { Framed } from "../conversation/frame/change";
import { SourceChoice } from "./SourceChoice";
import { usePins } from "./usePins";
import { nameOf, useSources } from "./useSources";

export function SourcesTab(framed: Framed) {
  const { id, sourceIds, projectId } = framed.conversation;
  const { sources, problem, revision } = useSources();
  const [pins, setPins] = usePins(framed, "sourceIds", sources ?? []);
  const scope = useLoaded(
    () => api.get("/conversations/{conversation_id}/sources", { path: { conversation_id: id } }),
    [sourceIds.join(), findProject(projectId), revision],
  ).value;
  if (!sources) return <Pending problem={problem} />;

  const manage = isAdmin.value && <Link href="/search-sources">{t("sources.manage")}</Link>;
  if (!sources.length) {
    return (
      <Empty icon={FolderSearch} text={t(isAdmin.value ? "sources.empty" : "sources.askAdmin")}>
        {manage}
      </Empty>
    );
  }
  const named = (ids: string[]) => ({
    names: sources.flatMap((source) => (ids.includes(source.id) ? nameOf(source) : [])).join(", "),
  });
  const inherited = pins.length || scope?.origin === "conversation" ? undefined : scope;
  return (
    <fieldset class="rail-stack" disabled={!canChat.value}>
      <div class="pin-bar">
        <span role="status">
          <Badge tone={pins.length ? "accent" : "neutral"}>
            {pins.length ? t("sources.chosen", { count: pins.length }) : t("sources.auto")}
          </Badge>
        </span>
        <Button variant="ghost" onClick={() => setPins(sources.map(({ id }) => id))}>
          {t("sources.all")}
        </Button>
        <Button variant="ghost" onClick={() => setPins([])}>
          {t("sources.clear")}
        </Button>
      </div>
      <SourceChoice sources={sources} chosen={pins} onToggle={(id) => setPins(toggled(pins, id))} />
      {!!inherited?.searched.length && (
        <p class="hint">
          {t(inherited.origin === "project" ? "sources.ofProject" : "sources.autoHint", named(inherited.searched))}
        </p>
      )}
      {!!inherited?.needsPin.length && (
        <Callout tone="warning">{t("sources.needsPin", named(inherited.needsPin))}</Callout>
      )}
      {manage && <p>{manage}</p>}
    </fieldset>
  );
}
