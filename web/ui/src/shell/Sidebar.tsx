import {
  Blocks,
  BookMarked,
  Bot,
  Box,
  Hand,
  LogOut,
  type LucideIcon,
  Network,
  Plug,
  Settings,
  Shield,
  SquarePen,
  X,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../api/http";
import { Badge } from "../components/Badge";
import { IconButton } from "../components/Button";
import { useLoaded } from "../components/hooks";
import { Link } from "../components/Link";
import { Logo } from "../components/Logo";
import { t } from "../i18n";
import type { ConversationList } from "../state/conversations";
import { permissionsRevision } from "../state/permissions";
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
        <Destination href="/projects" icon={Box} label={t("projects.title")} />
        <Destination href="/agents" icon={Bot} label={t("agents.title")} />
        <Destination href="/memory" icon={BookMarked} label={t("memory.title")} />
        <Destination href="/autonomy" icon={Hand} label={t("autonomy.title")}>
          <WaitingCount />
        </Destination>
        <Conversations list={list} />
        <div class="sidebar-foot">
          <Destination href="/providers" icon={Blocks} label={t("providers.title")} />
          {isAdmin.value && <Destination href="/mcp-settings" icon={Plug} label={t("mcp.title")} />}
          {isAdmin.value && <Destination href="/security" icon={Shield} label={t("security.title")} />}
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

function WaitingCount() {
  const load = () => api.get("/autonomy/approvals", { query: { status: "pending" } });
  const count = useLoaded(load, [permissionsRevision.value]).value?.approvals.length;
  if (!count) return null;
  return (
    <Badge tone="warning" title={t("status.waiting_approval")}>
      {count}
    </Badge>
  );
}

interface DestinationProps {
  href: string;
  icon: LucideIcon;
  label: string;
  children?: ComponentChildren;
}

function Destination({ href, icon: Icon, label, children }: DestinationProps) {
  const isCurrent = path.value === href || path.value.startsWith(`${href}/`);
  return (
    <Link class="nav-row" href={href} aria-current={isCurrent && "page"}>
      <Icon />
      {label}
      {children}
    </Link>
  );
}
