import { BookOpen, FileWarning, Pencil, Plus, Trash, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, uploadTo } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Schema } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { DeleteDialog } from "../../components/Dialog";
import { EmptyCard, Loading } from "../../components/Empty";
import { FileChooser } from "../../components/FileChooser";
import { SearchBox, Switch } from "../../components/Form";
import { useAction, useChanges } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { explain } from "../../i18n/explain";
import { Column, Page, Section } from "../../shell/Page";
import { navigate } from "../../state/router";
import { isAdmin } from "../../state/session";
import { SkillEditor, SkillReader } from "./SkillDialogs";
import { useSkills } from "./useSkills";

const SEARCH_FROM = 8;

interface Named {
  id: string;
  name: string;
}

export function Skills({ at }: { at?: string }) {
  const { value, problem, reload } = useSkills();
  const [editing, setEditing] = useState<Named | "new" | null>(null);
  const [deleting, setDeleting] = useState<Named | null>(null);
  const [refused, setRefused] = useState<[file: string, problem: Problem][]>([]);
  const [query, setQuery] = useState("");
  const [changes, uploading] = [useChanges(), useAction()];

  const reading = value?.skills.find(({ id }) => encodeURIComponent(id) === at);
  const shown = value?.skills.filter((one) => `${one.name} ${one.description}`.toLowerCase().includes(query));

  async function upload(files: File[]) {
    const problems: typeof refused = [];
    for (const file of files) {
      await uploadTo("/skills/upload", file).catch((error) => problems.push([file.name, Problem.from(error)]));
    }
    setRefused(problems);
    await reload();
  }

  const setEnabled = (skill_id: string, enabled: boolean) =>
    changes.apply(api.patch("/skills/{skill_id}", { path: { skill_id }, body: { enabled } }).then(reload));

  const manage = (skill: Named) => (
    <>
      <IconButton icon={Pencil} label={t("common.editNamed", { ...skill })} onClick={() => setEditing(skill)} />
      <IconButton icon={Trash} label={t("common.deleteNamed", { ...skill })} onClick={() => setDeleting(skill)} />
    </>
  );

  const actions = isAdmin.value && (
    <div class="skill-actions">
      <FileChooser accept=".md,.markdown,.txt,.zip,.skill" onFiles={(files) => uploading.run(() => upload(files))}>
        {(open) => (
          <Button icon={Upload} busy={uploading.busy} onClick={open}>
            {t("skills.upload")}
          </Button>
        )}
      </FileChooser>
      <Button icon={Plus} onClick={() => setEditing("new")}>
        {t("skills.add")}
      </Button>
    </div>
  );

  return (
    <Page title={t("skills.title")}>
      <Column>
        <Section title={t("skills.all")} hint={t("skills.hint")} actions={actions}>
          <ProblemNote problem={problem ?? changes.problem} />
          {refused.map(([name, why]) => (
            <ProblemNote problem={why}>{t("skills.notAdded", { name })}</ProblemNote>
          ))}
          {!value && !problem && <Loading />}
          {(query || (value?.skills.length ?? 0) >= SEARCH_FROM) && (
            <SearchBox label={t("skills.search")} onQuery={(text) => setQuery(text.trim().toLowerCase())} />
          )}
          {shown?.length === 0 && (
            <EmptyCard
              icon={BookOpen}
              text={t(query ? "skills.noMatch" : isAdmin.value ? "skills.empty" : "skills.emptyForUsers")}
            />
          )}
          <ul class="card rows">
            {shown?.map((skill) => (
              <li key={skill.id} class="row listed skill-row">
                <Summary skill={skill} />
                {isAdmin.value && (
                  <>
                    <Switch
                      label={t("skills.switch", skill)}
                      checked={skill.enabled}
                      onChange={(enabled) => setEnabled(skill.id, enabled)}
                    />
                    {manage(skill)}
                  </>
                )}
              </li>
            ))}
          </ul>
          {value?.folder && <p class="hint record">{t("skills.folder", value)}</p>}
        </Section>
        {!!value?.broken.length && (
          <Section title={t("skills.broken")} hint={t("skills.brokenHint")}>
            <ul class="card rows">
              {value.broken.map((broken) => (
                <li key={broken.file} class="row listed skill-row">
                  <Fault {...broken} />
                  {broken.id && manage({ id: broken.id, name: broken.file })}
                </li>
              ))}
            </ul>
          </Section>
        )}
      </Column>
      {reading && <SkillReader skill={reading} onClose={() => navigate("/skills", { replace: true })} />}
      {editing && (
        <SkillEditor {...(editing === "new" ? {} : editing)} onSaved={reload} onClose={() => setEditing(null)} />
      )}
      {deleting && (
        <DeleteDialog
          name={deleting.name}
          text={t("skills.deleteText")}
          onSubmit={() => api.delete("/skills/{skill_id}", { path: { skill_id: deleting.id } }).then(reload)}
          onClose={() => setDeleting(null)}
        />
      )}
    </Page>
  );
}

function Summary({ skill }: { skill: Schema["SkillView"] }) {
  return (
    <div>
      <span class="tile">
        <BookOpen />
      </span>
      <div>
        <div class="title-line">
          <Link class="plain truncate" href={`/skills/${encodeURIComponent(skill.id)}`}>
            <strong class="truncate">{skill.name}</strong>
          </Link>
          {!skill.enabled && <span class="hint">{t("skills.isOff")}</span>}
        </div>
        <p class="hint skill-description" dir="auto">
          {skill.description}
        </p>
      </div>
    </div>
  );
}

function Fault({ file, problem }: Schema["BrokenSkill"]) {
  const { text, detail } = explain(Problem.fromAnswer(400, problem));
  return (
    <div>
      <span class="tile">
        <FileWarning class="is-warning" />
      </span>
      <div>
        <strong>{file}</strong>
        <p class="hint">
          {text} {detail && <code>{detail}</code>}
        </p>
      </div>
    </div>
  );
}
