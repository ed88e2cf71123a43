import { ArrowUp, CornerDownRight, FileText, Image, Square, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Problem } from "../../api/problem";
import type { ModelRef } from "../../api/types";
import { IconButton } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { t } from "../../i18n";
import { bytes } from "../../i18n/format";
import type { Draft } from "../../state/drafts";
import { modelName } from "../../state/models";
import { report } from "../../state/toasts";
import type { CoachProps } from "../coach/CoachDialog";
import { AttachButton } from "./AttachButton";
import { DraftTools, Enhancer } from "./DraftTools";
import { focusComposer, touchScreen } from "./focus";

const isImage = (file: File) => file.type.startsWith("image/");

interface Props {
  draft: Draft;
  /** Who will read it. */
  target: CoachProps["target"];
  /** The model that will answer, if it is known not to see images. */
  blindModel: ModelRef | null;
  /** Nothing can be sent for now. */
  blocked?: boolean;
  warning: ComponentChildren;
  controls?: ComponentChildren;
  /** Below the box. */
  context?: ComponentChildren;
  onSend: (steer: boolean) => void;
  /** Given while a turn runs. */
  onStop?: () => void;
}

export function Composer({ draft, target, blindModel, blocked, warning, controls, context, onSend, onStop }: Props) {
  const input = useRef<HTMLTextAreaElement>(null);

  const isDragging = useDroppedFiles(draft);
  const [isEnhancing, setEnhancing] = useState(false);
  const [text, files] = [draft.text.value, draft.files.value];
  const canSend = !draft.isEmpty && !blocked;

  useLayoutEffect(focusComposer, []);
  useLayoutEffect(() => fitHeight(input.current), [text]);

  function send(steer = false) {
    if (!draft.isEmpty && !blocked) onSend(steer);
    focusComposer();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || touchScreen.matches) return;
    event.preventDefault();
    send(event.ctrlKey || event.metaKey);
  }

  function onPaste(event: ClipboardEvent) {
    // Office programs put a picture of the text beside the text itself.
    if (!event.clipboardData?.files.length || event.clipboardData.types.includes("text/rtf")) return;
    event.preventDefault();
    draft.attach(event.clipboardData.files);
  }

  return (
    <div class="composer-area">
      {warning}
      <ProblemNote
        problem={draft.refusal.value}
        action={<IconButton icon={X} label={t("common.dismiss")} onClick={() => (draft.refusal.value = null)} />}
      >
        {t("composer.kept")}
      </ProblemNote>
      {blindModel && files.some(isImage) && (
        <Callout tone="warning">{t("composer.blind", { model: modelName(blindModel) })}</Callout>
      )}
      <div class={isDragging ? "composer dragging" : "composer"}>
        {files.length > 0 && (
          <ul class="chips" aria-label={t("composer.attachments")}>
            {files.map((file, index) => (
              <li class="chip">
                {isImage(file) ? <Image /> : <FileText />}
                <span class="truncate">{file.name}</span>
                <span class="hint">{bytes(file.size)}</span>
                <IconButton
                  class="small"
                  icon={X}
                  label={t("composer.detach", { name: file.name })}
                  onClick={() => draft.detach(index)}
                />
              </li>
            ))}
          </ul>
        )}
        <textarea
          ref={input}
          rows={1}
          aria-label={t("composer.label")}
          placeholder={t(isDragging ? "composer.drop" : onStop ? "composer.placeholderQueue" : "composer.placeholder")}
          value={text}
          onInput={(event) => draft.write(event.currentTarget.value)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <div class="composer-bar">
          <AttachButton onFiles={(files) => draft.attach(files)} />
          <DraftTools draft={draft} onEnhance={() => setEnhancing(true)} />
          {controls}
          <span class="spacer" />
          {onStop && canSend && (
            <IconButton icon={CornerDownRight} label={t("composer.steer")} onClick={() => send(true)} />
          )}
          {onStop && (
            <IconButton
              class="stop"
              icon={Square}
              label={t("composer.stop")}
              onClick={() => {
                onStop();
                focusComposer();
              }}
            />
          )}
          <IconButton
            variant="primary"
            icon={ArrowUp}
            label={t("composer.send")}
            disabled={!canSend}
            onClick={() => send()}
          />
        </div>
      </div>
      {context}
      {isEnhancing && <Enhancer draft={draft} target={target} onClose={() => setEnhancing(false)} />}
    </div>
  );
}

function fitHeight(area: HTMLTextAreaElement | null): void {
  if (!area || CSS.supports("field-sizing", "content")) return;
  area.style.height = "auto";
  area.style.height = `${area.scrollHeight}px`;
}

/** Takes files dropped anywhere, as the browser would else leave the page to show them. True while one hovers. */
function useDroppedFiles(draft: Draft): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover");
      if (event.type !== "drop") return;
      const items = [...event.dataTransfer.items];
      const files = items.filter((item) => !item.webkitGetAsEntry()?.isDirectory);
      if (files.length < items.length) report(new Problem("folder_dropped"));
      draft.attach(files.flatMap((item) => item.getAsFile() ?? []));
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, handle, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [draft]);
  return isDragging;
}
