import { ChevronRight, Library, LogOut, type LucideIcon, SquarePen, Users, Wrench, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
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
import { recall, remember } from "../state/storage";
import { report } from "../state/toasts";
import { Conversations } from "./Conversations";
import { destinations, type Group } from "./destinations";
import { partOnDemand } from "./onDemand";
import { sidebarIsOpen } from "./Page";
import { PaletteButton } from "./PaletteButton";

const Colleagues = partOnDemand(async () => (await import("./Colleagues")).Colleagues);

export function Sidebar({ list }: { list: ConversationList }) {
  const ref = useRef<HTMLElement>(null);
  const isOpen = sidebarIsOpen.value;
  const close = () => (sidebarIsOpen.value = false);
  useLayoutEffect(() => {
    if (!isOpen) return;
    ref.current?.querySelector<HTMLElement>(".sidebar-toggle")?.focus();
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
        onClick={({ target }) => target instanceof Element && target.closest("a:not([download])") && close()}
      >
        <div class="brand">
          <Logo size={22} />
          <span>EYAS</span>
          <PaletteButton />
          <IconButton class="sidebar-toggle" icon={X} label={t("common.close")} onClick={close} />
        </div>
        {canChat.value && <Destination href="/" icon={SquarePen} label={t("nav.new")} />}
        <Links group="work" />
        {canChat.value && (
          <Fold group="colleagues" icon={Users}>
            <Colleagues list={list} />
          </Fold>
        )}
        <Fold group="library" icon={Library} />
        <Conversations list={list} />
        <div class="sidebar-foot">
          {isAdmin.value && <Fold group="admin" icon={Wrench} />}
          <Links group="foot" />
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

function Links({ group }: { group: Group | FoldProps["group"] }) {
  return (
    <>
      {destinations
        .filter((one) => one.group === group)
        .map(({ section, icon, title }) => (
          <Destination key={section} href={`/${section}`} icon={icon} label={t(title)}>
            {section === "autonomy" && <WaitingCount />}
          </Destination>
        ))}
    </>
  );
}

interface FoldProps {
  group: "colleagues" | "library" | "admin";
  icon: LucideIcon;
  /** In place of the links of that group. */
  children?: ComponentChildren;
}

/** It stays as it was left, and opens by itself for a page that is in it. */
function Fold({ group, icon: Icon, children }: FoldProps) {
  const [isOpen, setOpen] = useState(!!recall(`nav.${group}`));
  const holdsPage = destinations.some((one) => one.group === group && one.section === path.value.split("/")[1]);
  useLayoutEffect(() => setOpen(holdsPage || !!recall(`nav.${group}`)), [holdsPage]);
  const toggle = () => {
    remember(`nav.${group}`, isOpen ? "" : "open");
    setOpen(!isOpen);
  };
  return (
    <>
      <button type="button" class="nav-row nav-fold" aria-expanded={isOpen} onClick={toggle}>
        <Icon />
        {t(`nav.${group}`)}
        <ChevronRight />
      </button>
      {isOpen && <div class="nav-group">{children ?? <Links group={group} />}</div>}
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
