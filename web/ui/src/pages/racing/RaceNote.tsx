import { Swords, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { useRevision } from "../../api/useRevision";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { named } from "../../i18n/explain";
import type { ShownMessage } from "../../state/frames";
import { modelName } from "../../state/models";
import { canChat } from "../../state/session";
import type { Thread } from "../../state/thread";
import { UndoDialog } from "../thread/UndoDialog";
import { showRace } from "./chosen";
import { RACE, winnerOf } from "./races";

/** Under a race's answer: who won, and what became of the files. */
export function RaceNote({ thread, message }: { thread: Thread; message: ShownMessage }) {
  const [isUndoing, setUndoing] = useState(false);
  const path = { conversation_id: thread.id, race_id: message.id };
  // A fork has the reply without its race.
  const load = async () => (await api.get(RACE, { path })).race;
  // While a turn runs, the news is of that turn.
  const revision = useRevision(thread.isWorking.value ? null : "runTree", thread.id);
  const race = useLoaded(load, [message.id, revision]).value;
  if (!race) return null;
  const winner = winnerOf(race);
  const states = winner?.changes?.map(({ state }) => state) ?? [];
  const wasUndone = thread.outline.value?.undone.includes(message.id);
  return (
    <div class="race-note">
      <Button variant="ghost" icon={Swords} onClick={() => showRace(race.id)}>
        {winner
          ? t("god.wonOf", { name: modelName(winner.model), count: race.racers.length })
          : `${t("god.title")}: ${named("racePhase", race.phase)}`}
      </Button>
      {[...new Set(states)].map((state) => (
        <Badge tone={state === "applied" || state === "ignored" ? "neutral" : "warning"}>
          {named("raceFile", state)} · {states.filter((one) => one === state).length}
        </Badge>
      ))}
      {canChat.value && states.some((state) => state !== "guarded" && state !== "ignored") && (
        <Button variant="ghost" icon={Undo2} disabled={thread.isWorking.value} onClick={() => setUndoing(true)}>
          {t(wasUndone ? "undo.wasUndone" : "undo.action")}
        </Button>
      )}
      {isUndoing && <UndoDialog thread={thread} message={message} onClose={() => setUndoing(false)} />}
    </div>
  );
}
