// Below the first message's box: what waits for the user, and where they left off.
import { useLayoutEffect } from "preact/hooks";
import { api } from "../../api/http";
import { socket } from "../../api/socket";
import { Badge } from "../../components/Badge";
import { useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { language, t } from "../../i18n";
import { day, localDay } from "../../i18n/format";
import { titleOf } from "../../state/conversations";
import { findProject } from "../../state/projects";

const RELOAD_AFTER = 200;

export function Home() {
  const { value, reload } = useLoaded(() => api.get("/home", { query: { today: localDay() } }));
  useLayoutEffect(() => {
    let timer = 0;
    const stopListening = socket.listen(({ type }) => {
      if (type !== "frames") timer ||= setTimeout(() => ((timer = 0), reload()), RELOAD_AFTER);
    });
    return () => (stopListening(), clearTimeout(timer));
  }, []);

  const waiting = value?.waiting.map(({ kind, conversationId, title, projectId, detail, dueDate }) =>
    row(
      conversationId,
      title,
      detail || findProject(projectId)?.name,
      <Badge tone={dueDate && dueDate < localDay() ? "danger" : "warning"}>
        {kind === "due" || kind === "activity" ? t("home.due", { day: day(dueDate!) }) : t(`status.${kind}`)}
      </Badge>,
    ),
  );
  const others = value?.recent.filter(({ id }) => !value.waiting.some((one) => one.conversationId === id));
  const recent = others?.map(({ id, title, projectId, status, updatedAt }) =>
    row(
      id,
      title,
      findProject(projectId)?.name,
      status === "working" ? (
        <Badge tone="accent">{t("status.working")}</Badge>
      ) : (
        <time dateTime={updatedAt}>{timeOrDay(new Date(updatedAt))}</time>
      ),
    ),
  );
  return (
    <div class="home">
      {list(t("home.waiting"), waiting)}
      {list(t("home.recent"), recent)}
    </div>
  );
}

function timeOrDay(at: Date): string {
  const isToday = localDay(0, at) === localDay();
  return at.toLocaleString(language.value, isToday ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}

function list(title: string, rows: preact.JSX.Element[] | undefined) {
  if (!rows?.length) return null;
  return (
    <section aria-label={title}>
      <h3 class="caption">{title}</h3>
      {rows}
    </section>
  );
}

function row(id: string, title: string, detail: string | undefined, badge: preact.ComponentChildren) {
  return (
    <Link class="nav-row" href={`/conversations/${id}`}>
      <span class="truncate">{titleOf({ title })}</span>
      <span class="hint truncate">{detail}</span>
      {badge}
    </Link>
  );
}
