// What the palette offers beside conversations.
import {
  Archive,
  ArchiveRestore,
  Bell,
  BellOff,
  Box,
  Languages,
  LogOut,
  type LucideIcon,
  Square,
  SquarePen,
  SunMoon,
} from "lucide-preact";
import { api } from "../../api/http";
import type { Conversation } from "../../api/types";
import { chooseLanguage, type Key, type Language, LANGUAGES, language, t } from "../../i18n";
import { destinations } from "../../shell/destinations";
import { changeConversation } from "../../state/conversations";
import { notifies } from "../../state/notifying";
import { projects } from "../../state/projects";
import { navigate, path } from "../../state/router";
import { canChat, isAdmin, logOut } from "../../state/session";
import { theme, THEMES } from "../../state/theme";
import { confirmWith } from "../../state/toasts";
import { setNotifying } from "../settings/Notifications";

export interface Command {
  icon: LucideIcon;
  label: string;
  /** The page or setting that it belongs to. */
  within?: string;
  /** It shows only once something is typed. */
  isRare?: boolean;
  run: () => unknown;
}

/** Tabs that people look for by their own name. All are for owners and admins. */
const TABS: [href: string, label: Key][] = [
  ["/providers/routing", "routing.title"],
  ["/providers/budget", "budget.title"],
  ["/settings/privacy", "privacy.title"],
  ["/settings/search", "secrets.webSearch"],
  ["/settings/secrets", "secrets.title"],
];

export function pages(): Command[] {
  return destinations
    .filter(({ group }) => group && (group !== "admin" || isAdmin.value))
    .flatMap(({ section, icon, title }) => [
      { icon, label: t(title), run: () => navigate(`/${section}`) },
      ...TABS.filter(([href]) => isAdmin.value && href.startsWith(`/${section}/`)).map(([href, label]) => ({
        icon,
        label: t(label),
        within: t(title),
        isRare: true,
        run: () => navigate(href),
      })),
    ]);
}

export function actions(known: Conversation[]): Command[] {
  const open = known.find(({ id }) => path.value === `/conversations/${id}`);
  return [...(canChat.value ? [...starts(), ...(open ? onConversation(open) : [])] : []), ...preferences()];
}

function starts(): Command[] {
  return [
    { icon: SquarePen, label: t("nav.new"), run: () => navigate("/") },
    ...(projects.value ?? []).map(({ id, name }) => ({
      icon: Box,
      label: t("palette.newIn", { name }),
      isRare: true,
      run: () => navigate(`/#${id}`),
    })),
  ];
}

function onConversation({ id, status }: Conversation): Command[] {
  const stop = () => api.post("/conversations/{conversation_id}/stop", { path: { conversation_id: id } });
  const archived = status !== "archived";
  return [
    status === "working"
      ? { icon: Square, label: t("palette.stop"), run: stop }
      : {
          icon: archived ? Archive : ArchiveRestore,
          label: t(archived ? "palette.archive" : "palette.restore"),
          run: () => changeConversation(id, { status: archived ? "archived" : "idle" }),
        },
  ];
}

function preferences(): Command[] {
  const wanted = !notifies.value;
  return [
    {
      icon: wanted ? Bell : BellOff,
      label: t(wanted ? "palette.notify" : "palette.notifyNot"),
      run: () => setNotifying(wanted).then(() => confirmWith(t(wanted ? "notify.on" : "notify.off"))),
    },
    ...THEMES.filter((name) => name !== theme.value).map((name) => ({
      icon: SunMoon,
      label: t(`theme.${name}`),
      within: t("settings.theme"),
      run: () => (theme.value = name),
    })),
    ...(Object.keys(LANGUAGES) as Language[])
      .filter((code) => code !== language.value)
      .map((code) => ({
        icon: Languages,
        label: LANGUAGES[code],
        within: t("settings.language"),
        isRare: true,
        run: () => chooseLanguage(code),
      })),
    { icon: LogOut, label: t("nav.logOut"), isRare: true, run: logOut },
  ];
}

const wordsOf = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** Those that have a word beginning with each that was typed. */
export function matching(commands: Command[], query: string): Command[] {
  if (!query) return commands.filter(({ isRare }) => !isRare);
  const typed = wordsOf(query);
  return commands.filter(({ label, within = "" }) => {
    const words = wordsOf(`${label} ${within}`);
    return typed.length > 0 && typed.every((start) => words.some((word) => word.startsWith(start)));
  });
}
