import { Check, Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { t } from "../i18n";
import { IconButton } from "./Button";

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    // The clipboard API is missing where the page is served over plain HTTP, as on a home network.
    const written = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    setCopied(written || copyByCommand(text));
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <IconButton class="small" icon={copied ? Check : Copy} label={copied ? t("common.copied") : label} onClick={copy} />
  );
}

function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  };
  document.addEventListener("copy", fill);
  const hasCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return hasCopied;
}
