import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { dialogs } from "../state/toasts";
import { Button, IconButton } from "./Button";
import { ProblemNote } from "./Callout";
import { type Entries, Form } from "./Form";
import { useAction } from "./hooks";
import { Toasts } from "./Toasts";

interface Props {
  title: string;
  /** A drawer stands at the window's edge, at its full height. */
  drawer?: boolean;
  wide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The browser traps the focus, and gives it back. */
export function Dialog({ title, drawer, wide, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialogs.value = [...dialogs.value, id];
    return () => {
      dialog?.close();
      dialogs.value = dialogs.value.filter((other) => other !== id);
    };
  }, []);
  return (
    <dialog
      ref={ref}
      class={drawer ? "dialog drawer" : wide ? "dialog wide" : "dialog"}
      aria-labelledby={id}
      // A file chooser that is dismissed sends the same event.
      onCancel={({ target }) => target === ref.current && onClose()}
      onClick={(event) => drawer && event.target === ref.current && event.offsetX < 0 && onClose()}
    >
      <header>
        <h2 id={id}>{title}</h2>
        <IconButton icon={X} label={t("common.close")} onClick={onClose} />
      </header>
      <div class="dialog-body">{children}</div>
      <Toasts within={id} />
    </dialog>
  );
}

interface FormProps extends Omit<Props, "drawer"> {
  action: string;
  destructive?: boolean;
  /** The dialog closes once this succeeds, and shows the problem if not. */
  onSubmit: (entries: Entries) => Promise<unknown>;
}

export function FormDialog({ title, action, destructive, wide, onSubmit, onClose, children }: FormProps) {
  const { busy, problem, run } = useAction();
  return (
    <Dialog title={title} wide={wide} onClose={onClose}>
      <Form onSubmit={(entries) => run(() => onSubmit(entries), onClose)}>
        {children}
        <ProblemNote problem={problem} />
        <footer>
          <Button onClick={onClose} autofocus={destructive}>
            {t("common.cancel")}
          </Button>
          <Button type="submit" variant={destructive ? "danger" : "primary"} busy={busy}>
            {action}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

interface DeleteProps extends Pick<FormProps, "onSubmit" | "onClose"> {
  name: string;
  /** What goes with it, and what stays. */
  text: string;
}

export function DeleteDialog({ name, text, ...props }: DeleteProps) {
  return (
    <FormDialog title={t("common.deleteNamed", { name })} action={t("common.delete")} destructive {...props}>
      <p>{text}</p>
    </FormDialog>
  );
}
