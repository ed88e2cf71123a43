import { ArrowUp, Plus, Trash2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { FormDialog } from "../../components/Dialog";
import { Choice } from "../../components/Form";
import { t } from "../../i18n";
import { directory } from "../../state/models";
import type { Placed } from "../cards/CardFrame";

type Phase = Schema["TeamPhase"];
type Member = Schema["TeamMember"];

const newMember = (): Member => ({ name: t("context.assistant"), task: "", agentId: null, prompt: null });

export function TeamEditor({ thread, turnId, initial, onClose }: Placed & { initial: Phase[]; onClose: () => void }) {
  const [phases, setPhases] = useState(initial);

  async function save() {
    const path = { conversation_id: thread.id, turn_id: turnId };
    await api.put("/conversations/{conversation_id}/team/{turn_id}", { path, body: { phases } });
    await thread.reload();
  }

  return (
    <FormDialog wide title={t("team.edit")} action={t("common.save")} onSubmit={save} onClose={onClose}>
      {phases.map((phase, index) => {
        const change = (fields: Partial<Phase>) => setPhases(phases.with(index, { ...phase, ...fields }));
        const { members } = phase;
        return (
          <fieldset class="team-fields">
            <legend class="label">{t("team.phase", { number: index + 1 })}</legend>
            <div class="team-line">
              <input
                class="input"
                aria-label={t("common.name")}
                placeholder={t("common.name")}
                maxLength={100}
                value={phase.name}
                onInput={(event) => change({ name: event.currentTarget.value })}
              />
              <Choice
                label={t("team.order")}
                value={phase.parallel ? "parallel" : "sequential"}
                options={[
                  ["parallel", t("team.parallel")],
                  ["sequential", t("team.sequential")],
                ]}
                onChange={(order) => change({ parallel: order === "parallel" })}
              />
              <IconButton
                icon={ArrowUp}
                label={t("team.earlier")}
                disabled={!index}
                onClick={() => setPhases(phases.toSpliced(index, 1).toSpliced(index - 1, 0, phase))}
              />
              <IconButton
                icon={Trash2}
                label={t("team.removePhase")}
                disabled={phases.length < 2}
                onClick={() => setPhases(phases.toSpliced(index, 1))}
              />
            </div>
            {members.map((member, at) => (
              <MemberFields
                member={member}
                onChange={(changed) => change({ members: members.with(at, changed) })}
                onRemove={members.length > 1 ? () => change({ members: members.toSpliced(at, 1) }) : undefined}
              />
            ))}
            <Button variant="ghost" icon={Plus} onClick={() => change({ members: [...members, newMember()] })}>
              {t("team.addMember")}
            </Button>
          </fieldset>
        );
      })}
      <Button icon={Plus} onClick={() => setPhases([...phases, { name: "", parallel: true, members: [newMember()] }])}>
        {t("team.addPhase")}
      </Button>
    </FormDialog>
  );
}

interface MemberProps {
  member: Member;
  onChange: (member: Member) => void;
  onRemove?: () => void;
}

/** One that is made up keeps its name and prompt while an agent is chosen, so that it can be chosen again. */
function MemberFields({ member, onChange, onRemove }: MemberProps) {
  const own = member.prompt ? member.name : t("context.assistant");
  const choose = (agentId: string) => onChange({ ...member, name: own, agentId: agentId || null });
  return (
    <div class="team-member-fields">
      <select
        class="input"
        aria-label={t("team.member")}
        value={member.agentId ?? ""}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="">{member.prompt ? `${own} (${t("team.new")})` : own}</option>
        {directory.value?.agents.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <IconButton icon={X} label={t("team.removeMember")} disabled={!onRemove} onClick={onRemove} />
      <textarea
        class="input"
        dir="auto"
        rows={2}
        required
        aria-label={t("team.task")}
        placeholder={t("team.task")}
        value={member.task}
        onInput={(event) => onChange({ ...member, task: event.currentTarget.value })}
      />
    </div>
  );
}
