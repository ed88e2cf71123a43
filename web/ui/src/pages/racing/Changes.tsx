import { FileCog, FileDiff, FileMinus, FilePlus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Pending } from "../../components/Empty";
import { useAction, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import { canChat } from "../../state/session";
import { parseDiff } from "../tools/diff";
import { DiffView } from "../tools/DiffView";
import { legible } from "../tools/legible";
import { canBeApplied, type Change, isOver, pathOf, RACE, type Race, type Racer } from "./races";

const ICONS = { added: FilePlus, changed: FileDiff, deleted: FileMinus, mode: FileCog };
const AT_FIRST = 20;

interface Props {
  race: Race;
  racer: Racer;
  hasCopies: boolean;
  /** They are the winner's, so each has a fate. */
  withStates?: boolean;
}

const urgency = ({ state }: Change) => (state === "ignored" ? 2 : state === "applied" ? 1 : 0);

export function Changes(props: Props) {
  const { race, racer, hasCopies, withStates } = props;
  const [open, setOpen] = useState<number | null>(null);
  const [showsAll, setShowsAll] = useState(false);
  const { busy, problem, run } = useAction();
  const all = [...(racer.changes ?? []).entries()].sort(([, one], [, other]) => urgency(one) - urgency(other));
  const mayApply = withStates && hasCopies && isOver(race) && canChat.value;
  const undone = all.filter(([, { state }]) => state === "pending").map(([index]) => index);
  const apply = (changes: number[]) => api.post(`${RACE}/apply`, { path: pathOf(race), body: { changes } });
  const opened = open === null ? undefined : racer.changes?.[open];

  return (
    <>
      <ul class="race-changes">
        {all.slice(0, showsAll ? undefined : AT_FIRST).map(([index, change]) => {
          const Icon = ICONS[change.kind];
          return (
            <li key={index}>
              <Button variant="ghost" disabled={!hasCopies} title={change.path} onClick={() => setOpen(index)}>
                <Icon role="img" aria-label={t(`raceChange.${change.kind}`)} />
                <span class="truncate">{nameOf(race, change)}</span>
              </Button>
              {withStates && (
                <Badge tone={urgency(change) ? "neutral" : "warning"}>{named("raceFile", change.state)}</Badge>
              )}
              {withStates && !urgency(change) && change.state !== "pending" && <p class="hint">{fateOf(change)}</p>}
            </li>
          );
        })}
      </ul>
      {!showsAll && all.length > AT_FIRST && (
        <Button onClick={() => setShowsAll(true)}>{t("god.showAll", { count: all.length })}</Button>
      )}
      {mayApply && undone.length > 0 && (
        <Button busy={busy} onClick={() => run(() => apply(undone))}>
          {t("god.finish")}
        </Button>
      )}
      {!opened && <ProblemNote problem={problem} />}
      {opened && (
        <Dialog wide title={nameOf(race, opened)} onClose={() => setOpen(null)}>
          <div class="form">
            <Diff {...props} index={open!} />
            {withStates && opened.state !== "applied" && <p>{fateOf(opened)}</p>}
            <ProblemNote problem={problem} />
            {mayApply && canBeApplied(opened) && (
              <footer>
                <Button
                  variant="primary"
                  busy={busy}
                  onClick={() => run(() => apply([open!]).then(() => setOpen((now) => (now === open ? null : now))))}
                >
                  {t("god.apply")}
                </Button>
              </footer>
            )}
          </div>
        </Dialog>
      )}
    </>
  );
}

function nameOf({ folders = [] }: Race, { folder, path }: Change): string {
  return legible(folders.length > 1 ? `${folders[folder]?.path.split("/").at(-1)}/${path}` : path);
}

function fateOf({ state, keptAs, cause }: Change): string {
  if (keptAs) return t("god.keptBoth", { name: keptAs });
  return [named("raceFate", state), cause].filter(Boolean).join(" ");
}

function Diff({ race, racer, index }: Props & { index: number }) {
  const load = () => api.get(`${RACE}/diff`, { path: pathOf(race), query: { racer: racer.id, change: index } });
  const { value, problem } = useLoaded(load, [index]);
  if (!value) return <Pending problem={problem} />;
  if (value.diff) return <DiffView lines={parseDiff(value.diff)} />;
  return <p class="hint">{t(value.diff === null ? "god.noDiff" : `raceChange.${racer.changes![index]!.kind}`)}</p>;
}
