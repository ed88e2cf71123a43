import type { TextareaHTMLAttributes } from "preact";
import { useId } from "preact/hooks";

export function TextArea({ label, ...area }: TextareaHTMLAttributes & { label: string }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea id={id} class="input" dir="auto" {...area} />
    </div>
  );
}
