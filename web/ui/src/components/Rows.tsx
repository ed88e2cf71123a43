import type { ComponentChildren, ComponentProps } from "preact";
import { Switch } from "./Form";

interface Props {
  title: string;
  hint: ComponentChildren;
  children: ComponentChildren;
}

/** A row of a card: what it is about, and then its control or its state. */
export function TitledRow({ title, hint, children }: Props) {
  return (
    <div class="row">
      <div>
        <strong>{title}</strong>
        <p class="hint">{hint}</p>
      </div>
      {children}
    </div>
  );
}

export function SwitchRow({ hint, ...props }: ComponentProps<typeof Switch> & Pick<Props, "hint">) {
  return (
    <TitledRow title={props.label} hint={hint}>
      <Switch {...props} />
    </TitledRow>
  );
}
