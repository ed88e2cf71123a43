import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { Approval } from "../../api/types";
import { Callout } from "../../components/Callout";
import { FormDialog } from "../../components/Dialog";
import { Field } from "../../components/Form";
import { t } from "../../i18n";
import { user } from "../../state/session";

/** A rule holds for whoever makes it, so it is offered only to the user who was asked. */
export function ruleWouldCount({ ruleWouldCount, userId }: Approval): boolean {
  return ruleWouldCount && userId === user.value?.id;
}

interface Props {
  approval: Approval;
  onRuled: () => Promise<void>;
  onClose: () => void;
}

export function AlwaysAllow({ approval: { tool, input, conversationId, needsAdmin }, onRuled, onClose }: Props) {
  const isCommand = tool === "run_command";
  const [prefix, setPrefix] = useState(String(input.command));
  const [isForAll, setForAll] = useState(false);

  async function allow() {
    const commandPrefix = isCommand && !isForAll ? prefix : null;
    await api.post("/autonomy/rules", { body: { tool, conversationId, commandPrefix } });
    await onRuled();
  }

  return (
    <FormDialog
      title={t("always.title")}
      action={t("always.action")}
      wide={isCommand}
      onSubmit={allow}
      onClose={onClose}
    >
      <p>{t(isCommand ? "always.commands" : tool === "web_fetch" ? "always.fetches" : "always.calls", { tool })}</p>
      {isCommand && (
        <>
          <Field
            label={t("always.prefix")}
            hint={t("always.prefixHint")}
            class="input mono"
            value={prefix}
            onInput={(event) => setPrefix(event.currentTarget.value)}
            disabled={isForAll}
            autocomplete="off"
            autofocus
            required
          />
          <label class="check">
            <input type="checkbox" checked={isForAll} onChange={() => setForAll(!isForAll)} />
            {t("always.everyCommand")}
          </label>
        </>
      )}
      {needsAdmin && tool === "run_command" && <Callout tone="warning">{t("always.noSandbox")}</Callout>}
    </FormDialog>
  );
}
