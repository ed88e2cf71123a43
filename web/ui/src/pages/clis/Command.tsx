import { CopyButton } from "../../components/CopyButton";
import { t } from "../../i18n";

/** To be run on the server. */
export function Command({ text }: { text: string }) {
  return (
    <div class="shell-command">
      <code>{text}</code>
      <CopyButton text={text} label={t("cli.copyCommand")} />
    </div>
  );
}
