import { SearchX } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { McpEntry, McpServer } from "../../api/types";
import { Button } from "../../components/Button";
import { Empty, Pending } from "../../components/Empty";
import { SearchBox } from "../../components/Form";
import { useLoaded } from "../../components/hooks";
import { hasEveryWord } from "../../components/lists";
import { language, t } from "../../i18n";
import { Section } from "../../shell/Page";
import { CatalogCard } from "./CatalogCard";

const SETUPS: McpEntry["setup"][] = ["ready", "keys", "manual", "unavailable"];

export function Catalog({ servers, onInstalled }: { servers: McpServer[]; onInstalled: () => Promise<void> }) {
  const { value, problem } = useLoaded(() => api.get("/mcp/registry"));
  const [query, setQuery] = useState("");
  const [category, setCategory] = useState<McpEntry["category"] | null>(null);
  if (!value) return <Pending problem={problem} />;

  const shown = value.entries.filter((entry) => {
    const text = `${entry.name} ${entry.maker} ${entry.description[language.value]}`;
    return (!category || entry.category === category) && hasEveryWord(text, query);
  });
  return (
    <>
      <div class="mcp-filter">
        <SearchBox label={t("mcp.search")} onQuery={setQuery} />
        <div role="group" aria-label={t("mcp.categories")}>
          {[null, ...new Set(value.entries.map((entry) => entry.category))].map((one) => (
            <Button key={one} variant="ghost" aria-pressed={one === category} onClick={() => setCategory(one)}>
              {one ? t(`mcpCategory.${one}`) : t("mcp.allCategories", { count: value.entries.length })}
            </Button>
          ))}
        </div>
      </div>
      {shown.length === 0 && <Empty icon={SearchX} text={t("mcp.nothingFound")} />}
      {SETUPS.filter((setup) => shown.some((entry) => entry.setup === setup)).map((setup) => (
        <Section key={setup} title={t(`mcpSetup.${setup}`)} hint={t(`mcpSetupHint.${setup}`)}>
          <div class="cards mcp-entries">
            {shown
              .filter((entry) => entry.setup === setup)
              .map((entry) => (
                <CatalogCard
                  key={entry.id}
                  entry={entry}
                  installed={servers.some(({ catalogId }) => catalogId === entry.id)}
                  onInstalled={onInstalled}
                />
              ))}
          </div>
        </Section>
      ))}
    </>
  );
}
