import type { Draft } from "../../state/drafts";
import { CoachDialog, type CoachProps } from "./CoachDialog";

/** The coach for the message that is being written. */
export function Enhancer({ draft, ...rest }: { draft: Draft } & Pick<CoachProps, "target" | "onClose">) {
  function apply(prompt: string, files: File[]) {
    draft.write(prompt);
    draft.attach(files);
  }
  return <CoachDialog {...rest} draft={draft.text.value} onApply={apply} />;
}
