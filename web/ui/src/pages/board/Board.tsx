import { Box, Settings2 } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import { socket } from "../../api/socket";
import type { Conversation, Project } from "../../api/types";
import { IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Loading } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { Select } from "../../components/Select";
import { t } from "../../i18n";
import { Page } from "../../shell/Page";
import { titleOf } from "../../state/conversations";
import { findProject, projectOptions, projects } from "../../state/projects";
import { navigate } from "../../state/router";
import { canChat, user } from "../../state/session";
import { recall, remember } from "../../state/storage";
import { ProjectEditor } from "../projects/ProjectEditor";
import { Avatars } from "./Avatars";
import { CardEditor } from "./CardEditor";
import { Filters } from "./Filters";
import { peopleOf, shownName } from "./names";
import { type Actions, StageColumn } from "./StageColumn";
import { BoardState } from "./state";

const NO_PROJECT = "mine";

/** The project's that was last open, else one's own unless it is empty, else that of the latest conversation. */
async function firstBoard(): Promise<string> {
  const [last, first] = [findProject(recall("board")), projects.value?.[0]];
  if (last || !first) return last?.id ?? NO_PROJECT;
  const query = { limit: 1 };
  const [own, latest] = await Promise.all([api.get("/board", { query }), api.get("/conversations", { query })]);
  return own.columns.some(({ total }) => total) ? NO_PROJECT : (latest.conversations[0]?.projectId ?? first.id);
}

export function Board({ at }: { at?: string }) {
  const [isEditing, setEditing] = useState(false);
  useLayoutEffect(() => void (at && remember("board", at)), [at]);
  const choose = async () => (at || !projects.value ? undefined : firstBoard().catch(() => NO_PROJECT));
  const first = useLoaded(choose, [at, !projects.value]).value;
  const id = at ?? first ?? NO_PROJECT;
  const project = findProject(id);
  const all = projectOptions();
  return (
    <Page
      title={t("board.title")}
      actions={
        <>
          <Select
            label={t("context.project")}
            icon={Box}
            variant="ghost"
            value={id}
            options={[[NO_PROJECT, t("board.mine")], ...all]}
            hint={all.length ? undefined : t("board.projectsHint")}
            onChange={(chosen) => navigate(`/board/${chosen}`)}
          />
          <span class="spacer" />
          {project && project.members.length > 1 && <Avatars label={t("projects.members")} people={project.members} />}
          {project && project.ownerId === user.value?.id && canChat.value && (
            <IconButton icon={Settings2} label={t("common.editNamed", project)} onClick={() => setEditing(true)} />
          )}
        </>
      }
    >
      {at || first ? <Cards key={id} id={id === NO_PROJECT ? undefined : id} project={project} /> : <Loading />}
      {isEditing && project && <ProjectEditor project={project} onClose={() => setEditing(false)} />}
    </Page>
  );
}

function Cards({ id, project }: { id?: string; project?: Project }) {
  const [state] = useState(() => new BoardState(id));
  const [editing, setEditing] = useState<Conversation | null>(null);
  const [moved, setMoved] = useState<{ id: string; said: string } | null>(null);
  useLayoutEffect(() => {
    void state.load();
    const stopListening = socket.listen(state.hear);
    return () => (stopListening(), state.close());
  }, []);
  // In another column it is another element, and the focus would be lost.
  useLayoutEffect(() => document.querySelector<HTMLElement>(`[data-card="${moved?.id}"] a`)?.focus(), [moved]);

  const [board, problem] = [state.board.value, state.problem.value];
  const note = problem && (
    <div class="banner">
      <ProblemNote problem={problem} />
    </div>
  );
  if (!board || problem?.code === "project_not_found") return note ?? <Loading />;

  const people = peopleOf(project);
  const actions: Actions = {
    edit: setEditing,
    move(card, stageId, afterId) {
      state.move(card, stageId, afterId);
      const { stage, cards } = state.board.value!.columns.find((column) => column.stage.id === stageId)!;
      const place = cards.indexOf(card) + 1;
      setMoved({ id: card.id, said: t("board.moved", { title: titleOf(card), stage: shownName(stage), place }) });
    },
  };
  const stages = board.columns.map((column) => column.stage);
  const isEmpty = board.columns.every((column) => !column.total);
  const isFiltered = Object.values(state.filter.value).some(Boolean);
  return (
    <>
      {note}
      <Filters state={state} people={people} tags={board.tags} />
      {isEmpty && (
        <p class="board-hint hint" role="status">
          {t(isFiltered ? "board.noMatch" : canChat.value ? "board.empty" : "board.emptyGuest")}
        </p>
      )}
      <div class="board" role="group" aria-label={t("board.title")} tabindex={0}>
        {board.columns.map((column) => (
          <StageColumn key={column.stage.id} {...{ state, column, stages, people, actions }} />
        ))}
      </div>
      <p class="visually-hidden" role="status">
        {moved?.said}
      </p>
      {editing && <CardEditor card={editing} people={people} onClose={() => setEditing(null)} />}
    </>
  );
}
