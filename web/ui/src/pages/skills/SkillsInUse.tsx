import { BookOpen, X } from "lucide-preact";
import { api } from "../../api/http";
import { IconButton } from "../../components/Button";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { report } from "../../state/toasts";
import { useSkills } from "./useSkills";

/** The skills in a conversation's prompt. */
export function SkillsInUse({ conversationId, ids }: { conversationId: string; ids: string[] }) {
  const skills = useSkills().value?.skills;
  const remove = (skill_id: string) =>
    api
      .delete("/conversations/{conversation_id}/skills/{skill_id}", {
        path: { conversation_id: conversationId, skill_id },
      })
      .catch(report);
  return (
    <ul class="chips skills-in-use" aria-label={t("skills.inUse")}>
      {ids.map((id) => {
        const skill = skills?.find((one) => one.id === id);
        const name = skill?.name ?? id;
        return (
          <li key={id} class="chip">
            <BookOpen />
            <Link class="plain truncate" href={`/skills/${encodeURIComponent(id)}`}>
              {name}
            </Link>
            {skills && !skill?.enabled && <span class="hint">{t(skill ? "skills.isOff" : "skills.isGone")}</span>}
            <IconButton class="small" icon={X} label={t("skills.stopUsing", { name })} onClick={() => remove(id)} />
          </li>
        );
      })}
    </ul>
  );
}
