// The fields whose values are a fixed few.
import { Flag, Network, Speech, Swords } from "lucide-preact";
import { type Option, Select } from "../../../components/Select";
import { t } from "../../../i18n";
import { findAgent } from "../../../state/models";
import { priorityOptions } from "../../board/priorities";
import { useRoster } from "../../racing/races";
import { change, type Framed } from "./change";

const VOICES = ["auto", "internal", "external"] as const;
const ORCHESTRATIONS = ["solo", "auto", "deep"] as const;

export function PriorityField({ thread, conversation: { priority } }: Framed) {
  return (
    <Select
      label={t("field.priority")}
      variant="ghost"
      class={priority === "urgent" ? "is-danger" : priority === "high" ? "is-warning" : ""}
      icon={Flag}
      value={priority}
      shown={priority === "normal" ? "" : undefined}
      options={priorityOptions()}
      onChange={(chosen) => change(thread, { priority: chosen as typeof priority })}
    />
  );
}

export function VoiceField({ thread, conversation: { voice, agentId } }: Framed) {
  const usual = findAgent(agentId)?.defaultVoice ?? "internal";
  const now = t(`field.voice.${usual}`);
  return (
    <Select
      label={t("field.voice")}
      variant="ghost"
      icon={Speech}
      value={voice}
      shown={voice !== "auto" ? undefined : usual === "external" ? now : ""}
      options={VOICES.map((one) => [one, t(`field.voice.${one}`), { hint: t(`field.voiceHint.${one}`, { now }) }])}
      onChange={(chosen) => change(thread, { voice: chosen as typeof voice })}
    />
  );
}

export function OrchestrationField({ thread, conversation: { orchestration, godMode, parentId } }: Framed) {
  const hasNoRoster = useRoster().value?.models?.length === 0;
  const options = ORCHESTRATIONS.map((one): Option => [
    one,
    t(`field.orchestration.${one}`),
    { hint: t(`field.orchestrationHint.${one}`) },
  ]);
  const hint = t(hasNoRoster ? "god.noRoster" : "god.hint");
  if (!parentId) options.push(["god", t("god.title"), { hint, apart: true, disabled: hasNoRoster }]);
  return (
    <Select
      label={t("field.orchestration")}
      variant="ghost"
      icon={godMode ? Swords : Network}
      value={godMode ? "god" : orchestration}
      shown={orchestration === "auto" && !godMode ? t("field.orchestration") : undefined}
      options={options}
      onChange={(chosen) =>
        change(thread, chosen === "god" ? { godMode: true } : { orchestration: chosen as typeof orchestration })
      }
    />
  );
}
