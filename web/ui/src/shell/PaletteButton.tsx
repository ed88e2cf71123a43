import { Command } from "lucide-preact";
import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { IconButton } from "../components/Button";
import { t } from "../i18n";
import type { ConversationList } from "../state/conversations";
import { partOnDemand } from "./onDemand";

const Palette = partOnDemand(async () => (await import("../pages/search/Palette")).Palette);

const isApple = /Mac|iPhone|iPad/.test(navigator.platform);
const isOpen = signal(false);

export function PaletteButton() {
  return (
    <IconButton
      icon={Command}
      label={t("palette.label")}
      title={`${t("palette.label")} (${isApple ? "⌘K" : t("palette.shortcut")})`}
      aria-keyshortcuts={isApple ? "Meta+K" : "Control+K"}
      onClick={() => (isOpen.value = true)}
    />
  );
}

/** Outside the sidebar, which a narrow window hides. */
export function PaletteHost({ list }: { list: ConversationList }) {
  useLayoutEffect(() => {
    const toggle = (event: KeyboardEvent) => {
      // A terminal has its own use for the key, and on a Mac so has every text field for Ctrl-K.
      if (event.defaultPrevented || event.altKey || event.shiftKey || !(isApple ? event.metaKey : event.ctrlKey))
        return;
      if (/^[a-z]$/i.test(event.key) ? event.key.toLowerCase() !== "k" : event.code !== "KeyK") return;
      event.preventDefault();
      isOpen.value = !isOpen.value;
    };
    addEventListener("keydown", toggle);
    return () => removeEventListener("keydown", toggle);
  }, []);
  return isOpen.value ? <Palette recent={list.items.value ?? []} onClose={() => (isOpen.value = false)} /> : null;
}
