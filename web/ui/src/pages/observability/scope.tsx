// The period and the user that usage and traces are shown for. The tabs share them.
import { signal } from "@preact/signals";
import { User } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Choice } from "../../components/Form";
import { type Option, Select } from "../../components/Select";
import { t } from "../../i18n";
import { isAdmin } from "../../state/session";
import type { Usernames } from "../../state/usernames";

const RANGES = ["7", "30", "90", "365"];
export const POLL_EVERY = 10_000;

const days = signal(30);
const chosenUser = signal<string | null>(null);

export const scope = () => ({ days: days.value, userId: isAdmin.value ? chosenUser.value : null });

export function ScopeBar({ names, children }: { names: Usernames; children?: ComponentChildren }) {
  const everyone: Option = [null, t("usage.everyone")];
  return (
    <div class="watch-bar">
      <Choice
        label={t("analysis.range")}
        value={String(days.value)}
        options={RANGES.map((count) => [count, t("analysis.days", { count })])}
        onChange={(count) => (days.value = Number(count))}
      />
      {names.size > 1 && (
        <Select
          label={t("usage.user")}
          icon={User}
          value={chosenUser.value}
          options={[everyone, ...names]}
          onChange={(id) => (chosenUser.value = id)}
        />
      )}
      {children}
    </div>
  );
}
