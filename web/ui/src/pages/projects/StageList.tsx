import { Plus, X } from "lucide-preact";
import type { Schema } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { MoveButtons } from "../../components/MoveButtons";
import { t } from "../../i18n";
import { shownName } from "../board/names";
import { colleagueOptions } from "./colleagues";

export type EditedStage = Schema["StageFields"];

export function StageList({ stages, onChange }: { stages: EditedStage[]; onChange: (stages: EditedStage[]) => void }) {
  const add = () =>
    onChange([
      ...stages,
      { id: `stage-${Date.now().toString(36)}-${stages.length}`, name: "", agentId: null, done: false },
    ]);
  return (
    <>
      <ol class="card stage-list" aria-label={t("projects.stages")}>
        {stages.map((stage, index) => {
          const set = (change: Partial<EditedStage>) => onChange(stages.with(index, { ...stage, ...change }));
          const name = shownName(stage) || index + 1;
          return (
            <li key={stage.id}>
              <input
                class="input"
                aria-label={t("projects.stageName", { number: index + 1 })}
                value={shownName(stage)}
                maxlength={100}
                autocomplete="off"
                required
                onInput={(event) => set({ name: event.currentTarget.value })}
              />
              <select
                class="input"
                aria-label={t("projects.stageColleague", { name })}
                value={stage.agentId ?? ""}
                onChange={(event) => set({ agentId: event.currentTarget.value || null })}
              >
                <option value="">{t("projects.noColleague")}</option>
                {colleagueOptions().map(([id, text]) => (
                  <option key={id} value={id}>
                    {text}
                  </option>
                ))}
              </select>
              <label class="check" title={t("projects.finishedHint")}>
                <input type="checkbox" checked={stage.done} onChange={() => set({ done: !stage.done })} />
                {t("projects.finished")}
              </label>
              <div>
                <MoveButtons name={`${name}`} items={stages} index={index} onChange={onChange} />
                <IconButton
                  icon={X}
                  label={t("folders.remove", { name })}
                  disabled={stages.length === 1}
                  onClick={() => onChange(stages.toSpliced(index, 1))}
                />
              </div>
            </li>
          );
        })}
      </ol>
      <div class="stage-list-foot">
        <Button icon={Plus} onClick={add}>
          {t("projects.addStage")}
        </Button>
        <p class="hint">{t("projects.stagesHint")}</p>
      </div>
    </>
  );
}
