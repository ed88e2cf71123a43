import { Blocks, LogOut, type LucideIcon, Network, Settings, SquarePen, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../components/Button";
import { Link } from "../components/Link";
import { Logo } from "../components/Logo";
import { t } from "../i18n";
import type { ConversationList } from "../state/conversations";
import { path } from "../state/router";
import { canChat, isAdmin, logOut, user } from "../state/session";
import { report } from "../state/toasts";
import { Conversations } from "./Conversations";
import { sidebarIsOpen } from "./Page";

export function Sidebar({ list }: { list: ConversationList }) {
  const ref = useRef<HTMLElement>(null);
  const isOpen = sidebarIsOpen.value;
  const close = () => (sidebarIsOpen.value = false);
  useLayoutEffect(() => {
    if (!isOpen) return;
    ref.current?.querySelector("button")?.focus();
    // Once the page is no longer inert.
    return () => queueMicrotask(() => document.querySelector<HTMLElement>("main .sidebar-toggle")?.focus());
  }, [isOpen]);

  const me = user.value;
  return (
    <>
      {isOpen && <div class="scrim" onClick={close} />}
      <nav
        ref={ref}
        class={isOpen ? "sidebar open" : "sidebar"}
        aria-label={t("nav.label")}
        onKeyDown={(event) => event.key === "Escape" && !ref.current?.querySelector(":popover-open, :modal") && close()}
        onClick={({ target }) => target instanceof Element && target.closest("a") && close()}
      >
        <div class="brand">
          <Logo size={22} />
          <span>EYAS</span>
          <IconButton class="sidebar-toggle" icon={X} label={t("common.close")} onClick={close} />
        </div>
        {canChat.value && <Destination href="/" icon={SquarePen} label={t("nav.new")} />}
        <Conversations list={list} />
        <div class="sidebar-foot">
          <Destination href="/providers" icon={Blocks} label={t("providers.title")} />
          {isAdmin.value && <Destination href="/actors" icon={Network} label={t("actors.title")} />}
          <Destination href="/settings" icon={Settings} label={t("settings.title")} />
          {me && (
            <div class="account">
              <span class="avatar" aria-hidden>
                {[...me.username][0]}
              </span>
              <span class="truncate">{me.username}</span>
              <span class="hint">{t(`role.${me.role}`)}</span>
              <IconButton icon={LogOut} label={t("nav.logOut")} onClick={() => logOut().catch(report)} />
            </div>
          )}
        </div>
      </nav>
    </>
  );
}

function Destination({ href, icon: Icon, label }: { href: string; icon: LucideIcon; label: string }) {
  const isCurrent = path.value === href || path.value.startsWith(`${href}/`);
  return (
    <Link class="nav-row" href={href} aria-current={isCurrent && "page"}>
      <Icon />
      {label}
    </Link>
  );
}
