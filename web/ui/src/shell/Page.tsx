import { signal } from "@preact/signals";
import { type LucideIcon, PanelLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { socket } from "../api/socket";
import { Button, IconButton } from "../components/Button";
import { ProblemNote } from "../components/Callout";
import { Empty } from "../components/Empty";
import { useTitle } from "../components/hooks";
import { Link } from "../components/Link";
import { t } from "../i18n";

/** Only on a narrow window, where the sidebar covers the page. */
export const sidebarIsOpen = signal(false);

matchMedia("(max-width: 760px)").addEventListener("change", () => (sidebarIsOpen.value = false));

interface Props {
  title: string;
  /** Beside the title. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** `bar` takes the place of the heading. */
export function Page({ title, actions, bar, children }: Props & { bar?: ComponentChildren }) {
  useTitle(title);
  return (
    <>
      <header class="page-bar">
        <IconButton
          class="sidebar-toggle"
          icon={PanelLeft}
          label={t("nav.open")}
          onClick={() => (sidebarIsOpen.value = true)}
        />
        {bar ?? <h1 class="truncate">{title}</h1>}
        {actions}
      </header>
      <div class="banner">
        <ProblemNote
          problem={socket.problem.value}
          tone="warning"
          action={<Button onClick={() => socket.connect()}>{t("common.retry")}</Button>}
        />
      </div>
      {children}
    </>
  );
}

/** A page's scrolling column. */
export function Column({ wide, children }: { wide?: boolean; children: ComponentChildren }) {
  return (
    <div class="scroller">
      <div class={wide ? "column wide" : "column"}>{children}</div>
    </div>
  );
}

export function Section({ title, hint, actions, children }: Props & { hint?: string }) {
  return (
    <section class="section" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {hint && <p class="hint">{hint}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function NotFound({ icon, text }: { icon: LucideIcon; text: string }) {
  return (
    <Page title={t("notFound.title")}>
      <Empty icon={icon} text={text}>
        <Link class="button" href="/">
          {t("nav.home")}
        </Link>
      </Empty>
    </Page>
  );
}
