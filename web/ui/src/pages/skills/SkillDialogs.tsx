import { MessageSquare } from "lucide-preact";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Dialog, FormDialog } from "../../components/Dialog";
import { Loading } from "../../components/Empty";
import type { Entries } from "../../components/Form";
import { useAction, useLoaded } from "../../components/hooks";
import { TextArea } from "../../components/TextArea";
import { t } from "../../i18n";
import { Markdown } from "../../markdown/Markdown";
import { navigate } from "../../state/router";
import { canChat } from "../../state/session";

const load = (skill_id: string) => api.get("/skills/{skill_id}", { path: { skill_id } });

export function SkillReader({ skill, onClose }: { skill: Schema["SkillView"]; onClose: () => void }) {
  const { value, problem } = useLoaded(() => load(skill.id), [skill]);
  const starting = useAction();

  async function start() {
    const { id } = await api.post("/conversations", { body: {} });
    await api.put("/conversations/{conversation_id}/skills/{skill_id}", {
      path: { conversation_id: id, skill_id: skill.id },
    });
    navigate(`/conversations/${id}`);
  }

  return (
    <Dialog title={skill.name} drawer onClose={onClose}>
      <p dir="auto">{skill.description}</p>
      <Names label={t("skills.patterns")} names={skill.triggerPatterns} none={t("skills.noPatterns")} />
      {!!value?.files.length && <Names label={t("skills.files")} names={value.files} />}
      {canChat.value && skill.enabled && (
        <div>
          <Button icon={MessageSquare} busy={starting.busy} onClick={() => starting.run(start)}>
            {t("skills.start")}
          </Button>
        </div>
      )}
      <ProblemNote problem={problem ?? starting.problem} />
      {value ? (
        <div class="skill-text">
          <Markdown text={value.instructions ?? value.source} />
        </div>
      ) : (
        !problem && <Loading />
      )}
    </Dialog>
  );
}

function Names({ label, names, none }: { label: string; names: string[]; none?: string }) {
  return (
    <div class="field">
      <span class="label">{label}</span>
      <p class="skill-names hint">{names.length ? names.map((name) => <code>{name}</code>) : none}</p>
    </div>
  );
}

interface EditorProps {
  /** Without one, a new skill. */
  id?: string;
  name?: string;
  onSaved: () => Promise<void>;
  onClose: () => void;
}

const template = () =>
  `---\nname: ${t("skillTemplate.name")}\ndescription: ${t("skillTemplate.description")}\n` +
  `trigger_patterns:\n  - ${t("skillTemplate.pattern")}\n---\n\n${t("skillTemplate.instructions")}\n`;

/** It edits the file's own text, so that keys which EYAS does not read stay as they are. */
export function SkillEditor({ id, name, onSaved, onClose }: EditorProps) {
  const { value: previous, problem } = useLoaded(async () => (id ? (await load(id)).source : template()));

  async function save(form: Entries) {
    const source = form.text("source");
    if (id)
      await api.put("/skills/{skill_id}", { path: { skill_id: id }, body: { source, previous: previous ?? null } });
    else await api.post("/skills", { body: { source } });
    await onSaved();
  }

  if (previous === undefined && !problem) return null;
  return (
    <FormDialog
      title={id ? t("common.editNamed", { name }) : t("skills.add")}
      action={t(id ? "common.save" : "common.create")}
      wide
      onSubmit={save}
      onClose={onClose}
    >
      <ProblemNote problem={problem} />
      <TextArea
        label={t("skills.source")}
        class="input mono skill-source"
        name="source"
        rows={16}
        defaultValue={previous}
        spellcheck={false}
        autofocus
        required
      />
      <p class="hint">{t("skills.sourceHint")}</p>
    </FormDialog>
  );
}
