import { Swords } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Schema } from "../../api/types";
import { useRevision } from "../../api/useRevision";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { dollars } from "../../i18n/format";
import { modelLabel } from "../../state/models";
import { isAdmin } from "../../state/session";
import type { Thread } from "../../state/thread";
import { change, save } from "../conversation/frame/change";
import { showTab } from "../conversation/frame/railState";

type Outlook = Schema["RaceOutlook"];

interface Props {
  thread: Thread;
  /** Given while a message waits for the confirmation. */
  onConfirmed: (() => void) | null;
  onClose: () => void;
  onBlocked: (isBlocked: boolean) => void;
}

function estimate({ estimateUsd, unpriced }: Outlook): string {
  return estimateUsd === null ? t("god.costUnknown") : `~${dollars(estimateUsd)}${unpriced.length ? " +" : ""}`;
}

export function RaceBanner({ thread, onConfirmed, onClose, onBlocked }: Props) {
  const load = () => api.get("/conversations/{conversation_id}/race-outlook", { path: { conversation_id: thread.id } });
  const { value: ahead, problem } = useLoaded(load, [thread.id, thread.isWorking.value, useRevision("providers")]);
  useLayoutEffect(() => {
    onBlocked(!!ahead?.problem);
    if (ahead?.problem) onClose();
  }, [ahead]);
  if (!ahead) return <ProblemNote problem={problem} />;
  const { models = [], costCapUsd } = ahead.roster;
  const turnOff = <Button onClick={() => change(thread, { godMode: false })}>{t("god.turnOff")}</Button>;
  return (
    <>
      <button type="button" class="race-banner" onClick={() => showTab("god")}>
        <Swords />
        {[t("god.title"), models.length, estimate(ahead)].join(" · ")}
        {!!costCapUsd && <span class="hint">{t("god.cap", { usd: dollars(costCapUsd) })}</span>}
      </button>
      {ahead.problem && (
        <ProblemNote problem={new Problem(ahead.problem)} action={turnOff}>
          {isAdmin.value && <Link href="/settings/models">{t("god.openRoster")}</Link>}
        </ProblemNote>
      )}
      {onConfirmed && (
        <FormDialog
          title={t("god.confirm")}
          action={t("composer.send")}
          onClose={onClose}
          onSubmit={() => save(thread, { raceConfirmed: true }).then(onConfirmed)}
        >
          <dl class="race-terms">
            <dt>{t("roster.models")}</dt>
            <dd>
              {models.map((model) => (
                <div>{modelLabel(model)}</div>
              ))}
            </dd>
            <dt>{t("god.estimate")}</dt>
            <dd>{estimate(ahead)}</dd>
            <dt>{t("roster.cap")}</dt>
            <dd>{costCapUsd ? dollars(costCapUsd) : t("roster.none")}</dd>
          </dl>
          {ahead.unpriced.length > 0 && (
            <Callout tone="warning">{t("god.unpriced", { names: ahead.unpriced.map(modelLabel).join(", ") })}</Callout>
          )}
          <p>{t("god.terms")}</p>
        </FormDialog>
      )}
    </>
  );
}
