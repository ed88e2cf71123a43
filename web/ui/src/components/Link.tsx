import type { AriaAttributes, ComponentChildren } from "preact";
import { outer } from "../api/base";
import { navigate } from "../state/router";

interface Props extends AriaAttributes {
  href: string;
  class?: string;
  title?: string;
  children: ComponentChildren;
}

/** A link within the page. */
export function Link(props: Props) {
  function follow(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(props.href);
  }
  return <a {...props} href={outer(props.href)} onClick={follow} />;
}
