import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../../i18n";
import { titleOf } from "../../../state/conversations";
import { canChat } from "../../../state/session";
import { report } from "../../../state/toasts";
import { type Framed, save } from "./change";

/** Renamed in place: Enter or leaving the field saves, and Escape does not. */
export function Title({ thread, conversation }: Framed) {
  const [typed, setTyped] = useState<string | null>(null);
  const heading = useRef<HTMLHeadingElement>(null);
  const isClosing = useRef(false);
  const isEditing = typed !== null;

  useLayoutEffect(() => {
    const input = heading.current?.querySelector("input");
    input?.focus();
    input?.select();
    if (isClosing.current && document.activeElement === document.body)
      heading.current?.querySelector("button")?.focus();
    isClosing.current = false;
  }, [isEditing]);

  async function finish(title = "") {
    if (isClosing.current) return;
    isClosing.current = true;
    try {
      if (title.trim() && title !== conversation.title) await save(thread, { title });
      setTyped(null);
    } catch (error) {
      isClosing.current = false;
      report(error);
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    void finish(event.key === "Enter" ? (typed ?? "") : "");
  }

  return (
    <h1 ref={heading} class={isEditing ? "top-title editing" : "top-title"}>
      {isEditing ? (
        <input
          class="input"
          aria-label={t("conversation.title")}
          value={typed}
          autocomplete="off"
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={onKeyDown}
          onBlur={() => finish(typed)}
        />
      ) : canChat.value ? (
        <button
          type="button"
          class="truncate"
          title={t("frame.renameHint")}
          onClick={() => setTyped(conversation.title)}
        >
          {titleOf(conversation)}
        </button>
      ) : (
        <span class="truncate">{titleOf(conversation)}</span>
      )}
    </h1>
  );
}
