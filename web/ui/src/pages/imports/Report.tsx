import { BookMarked, BookOpen, File, MessageSquare } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Disclosure } from "../../components/Disclosure";
import { useAction, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { explain } from "../../i18n/explain";
import { number, percent } from "../../i18n/format";
import { Section } from "../../shell/Page";
import { findProject } from "../../state/projects";

type View = Schema["ImportView"];
type Fate = Schema["ImportEntry"]["fate"];

const FATES: Fate[] = ["new", "updated", "present", "edited", "deleted", "skipped"];
const ICONS = { note: BookMarked, skill: BookOpen, conversation: MessageSquare };
const KINDS = ["note", "skill", "conversation"] as const;
const PAGE = 50;

const countOf = ({ counts }: View, fate: Fate, kind?: string) =>
  counts.reduce((sum, one) => sum + (one.fate === fate && (!kind || one.kind === kind) ? one.count : 0), 0);

export function Report({ of, onChanged }: { of: View; onChanged: () => Promise<void> }) {
  const [restoreDeleted, setRestoreDeleted] = useState(false);
  const { busy, problem, run } = useAction();
  const act = (request: () => Promise<unknown>) => () => run(() => request().then(onChanged));
  const path = { import_id: of.id };
  const { state, hasRun } = of;
  const works = state === "previewing" || state === "running";
  const adds = countOf(of, "new") + countOf(of, "updated") + (restoreDeleted ? countOf(of, "deleted") : 0);
  const start = act(() => api.post("/imports/{import_id}/run", { path, body: { restoreDeleted } }));
  const scope = (of.projectId && findProject(of.projectId)?.name) || t("notes.global");
  return (
    <>
      <Section title={t(`import.state.${state}`)} hint={`${of.source} → ${scope}`}>
        <div class="card import-card">
          {works ? (
            <div class="import-line">
              <progress value={of.progress} aria-label={t(`import.state.${state}`)} />
              <span class="hint">{percent(of.progress)}</span>
              <Button onClick={act(() => api.post("/imports/{import_id}/stop", { path }))}>{t("import.stop")}</Button>
            </div>
          ) : of.error ? (
            <ProblemNote problem={Problem.fromAnswer(500, of.error)} />
          ) : (
            <Callout tone={state === "done" ? "success" : state === "stopped" ? "warning" : "neutral"}>
              {t(state === "previewed" && !adds ? "import.nothingNew" : `import.about.${state}`)}
            </Callout>
          )}
          <dl class="import-totals">
            {KINDS.map((kind) => (
              <div key={kind}>
                <dt class="hint">{t(`import.kind.${kind}`)}</dt>
                <dd>{number(countOf(of, "new", kind) + countOf(of, "updated", kind))}</dd>
              </div>
            ))}
          </dl>
          {works && <p class="hint">{t(`import.about.${state}`)}</p>}
          {state === "previewed" && countOf(of, "deleted") > 0 && (
            <label class="check">
              <input type="checkbox" onChange={(event) => setRestoreDeleted(event.currentTarget.checked)} />
              {t("import.restore")}
            </label>
          )}
          <ProblemNote problem={problem} />
          {!works && (
            <div class="import-line">
              {state === "previewed" && (
                <Button variant="primary" busy={busy} disabled={!adds} onClick={start}>
                  {t("import.run")}
                </Button>
              )}
              {state === "stopped" && (
                <Button
                  variant="primary"
                  onClick={hasRun ? start : act(() => api.post("/imports/{import_id}/preview", { path }))}
                >
                  {t("import.again")}
                </Button>
              )}
              <Button onClick={act(() => api.delete("/imports/{import_id}", { path }))}>
                {t(state === "done" ? "import.another" : "import.discard")}
              </Button>
            </div>
          )}
        </div>
      </Section>
      {!works && (
        <div class="import-fates">
          {FATES.filter((fate) => countOf(of, fate)).map((fate) => (
            <Disclosure
              key={`${state} ${fate}`}
              class="card import-fate"
              open={fate === "new" || fate === "skipped"}
              summary={
                <>
                  <strong>{t(`import.fate.${fate}`)}</strong>
                  <Badge tone={fate === "skipped" ? "warning" : "neutral"}>{number(countOf(of, fate))}</Badge>
                </>
              }
            >
              <Entries of={of} fate={fate} />
            </Disclosure>
          ))}
        </div>
      )}
    </>
  );
}

function Entries({ of, fate }: { of: View; fate: Fate }) {
  const [offset, setOffset] = useState(0);
  const { value, problem } = useLoaded(
    () => api.get("/imports/{import_id}/entries", { path: { import_id: of.id }, query: { fate, offset, limit: PAGE } }),
    [offset],
  );
  const total = countOf(of, fate);
  const last = Math.min(total, offset + PAGE);
  return (
    <>
      <ProblemNote problem={problem} />
      <ul key={offset} tabindex={0} aria-label={t(`import.fate.${fate}`)}>
        {value?.entries.map(({ kind, name, adds, reason, problem: cause }) => {
          const Icon = kind ? ICONS[kind] : File;
          return (
            <li>
              <Icon />
              <span dir="auto">{name}</span>
              <span class="hint">
                {reason && t(`import.reason.${reason}`)} {cause && explain(Problem.fromAnswer(400, cause)).text}
                {!!adds && t(kind === "note" ? "import.notes" : "import.messages", { count: number(adds) })}
              </span>
            </li>
          );
        })}
      </ul>
      {total > PAGE && (
        <div class="import-line">
          <Button disabled={!offset} onClick={() => setOffset(offset - PAGE)}>
            {t("import.previous")}
          </Button>
          <Button disabled={last === total} onClick={() => setOffset(last)}>
            {t("import.next")}
          </Button>
          <span class="hint">
            {t("import.range", { first: number(offset + 1), last: number(last), total: number(total) })}
          </span>
        </div>
      )}
    </>
  );
}
