import { Badge } from "../../components/Badge";
import { t } from "../../i18n";
import { percent } from "../../i18n/format";
import { nameOf, type Source } from "./useSources";

export function SourceStatus({ source: { status, done, total } }: { source: Source }) {
  const tone = status === "failed" ? "danger" : status === "indexing" ? "accent" : "success";
  return (
    <Badge tone={tone}>
      {t(`sources.${status}`)}
      {total > 0 && ` ${percent(done / total)}`}
    </Badge>
  );
}

interface Props {
  sources: Source[];
  chosen: readonly string[];
  onToggle: (id: string) => void;
}

export function SourceChoice({ sources, chosen, onToggle }: Props) {
  return (
    <div class="source-choice">
      {sources.map((source) => (
        <label key={source.id} class="check">
          <input
            type="checkbox"
            aria-label={nameOf(source)}
            checked={chosen.includes(source.id)}
            onChange={() => onToggle(source.id)}
          />
          <span>
            <span class="title-line">
              <strong class="truncate">{source.label}</strong>
              {source.version && <Badge>{source.version}</Badge>}
              <SourceStatus source={source} />
            </span>
            <span class="hint truncate" title={source.path}>
              {source.path}
            </span>
          </span>
        </label>
      ))}
    </div>
  );
}
