import { CornerDownLeft, Ellipsis, MessageSquare } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Conversation, Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Spinner } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { SearchBox } from "../../components/Form";
import { type Key, t } from "../../i18n";
import { date } from "../../i18n/format";
import { sidebarIsOpen } from "../../shell/Page";
import { titleOf } from "../../state/conversations";
import { navigate } from "../../state/router";
import { report } from "../../state/toasts";
import { actions, type Command, matching, pages } from "./commands";
import { showMessage } from "./Found";
import { useSearch } from "./useSearch";

const RECENT = 5;

interface Row {
  id: string;
  class?: string;
  content: ComponentChildren;
  run: () => unknown;
  keepsOpen?: boolean;
}

export function Palette({ recent, onClose }: { recent: Conversation[]; onClose: () => void }) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const [query, setQuery] = useState("");
  // By its place, so that it stays put while results arrive below it, and "Show more" gives way to what it shows.
  const [place, setPlace] = useState(0);
  const search = useSearch(query);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  const hits = search.found?.results.flatMap(hitRows) ?? [];
  if (search.more) {
    hits.push({ ...commandRow({ icon: Ellipsis, label: t("list.more"), run: search.more }), keepsOpen: true });
  }
  const groups: [Key, Row[]][] = [
    ["palette.recent", query ? [] : recent.slice(0, RECENT).map((one) => conversationRow(one, titleOf(one)))],
    ["palette.pages", matching(pages(), query).map(commandRow)],
    ["palette.actions", matching(actions(recent), query).map(commandRow)],
    ["list.label", hits],
  ];
  const rows = groups.flatMap(([, members]) => members);
  const active = Math.min(place, rows.length - 1);
  useLayoutEffect(() => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  async function pick({ run, keepsOpen }: Row) {
    if (!keepsOpen) {
      // At once, so that the focus is back before the next page takes it.
      dialog.current?.close();
      sidebarIsOpen.value = false;
      onClose();
    }
    await run();
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setPlace((active + step + rows.length) % (rows.length || 1));
    else if (event.key === "Enter" && rows[active]) pick(rows[active]).catch(report);
    else return;
    event.preventDefault();
  }

  const isEmpty = !rows.length && !search.problem;
  return (
    <dialog
      ref={dialog}
      class="dialog palette"
      aria-label={t("palette.label")}
      onCancel={onClose}
      onClick={({ target }) => target === dialog.current && onClose()}
    >
      <SearchBox
        label={t("palette.placeholder")}
        role="combobox"
        maxlength={500}
        spellcheck={false}
        aria-expanded={rows.length > 0}
        aria-controls={id}
        aria-activedescendant={rows.length ? `${id}-${active}` : undefined}
        onKeyDown={onKeyDown}
        onQuery={(text) => {
          setQuery(text.trim());
          setPlace(0);
        }}
      />
      <div
        id={id}
        role="listbox"
        aria-label={t("palette.results")}
        aria-busy={search.isBusy}
        hidden={!rows.length}
        tabindex={-1}
        onMouseDown={(event) => event.preventDefault()}
      >
        {groups.map(
          ([heading, members]) =>
            members.length > 0 && (
              <div key={heading} role="group" aria-label={t(heading)}>
                <div class="caption" aria-hidden>
                  {t(heading)}
                </div>
                {members.map((row) => {
                  const at = rows.indexOf(row);
                  return (
                    <div
                      key={row.id}
                      id={`${id}-${at}`}
                      role="option"
                      class={`option ${row.class ?? ""}`}
                      aria-selected={at === active}
                      onPointerMove={() => setPlace(at)}
                      onClick={() => pick(row).catch(report)}
                    >
                      {row.content}
                    </div>
                  );
                })}
              </div>
            ),
        )}
      </div>
      <ProblemNote problem={search.problem} />
      <div role="status">
        {isEmpty && <p class="empty">{t(search.isBusy ? "palette.searching" : "palette.nothing")}</p>}
        {search.found?.indexing && (
          <p class="palette-note">
            <Spinner />
            {t("palette.indexing")}
          </p>
        )}
      </div>
      <footer aria-hidden>
        <kbd>↑</kbd>
        <kbd>↓</kbd>
        <span>{t("palette.move")}</span>
        <kbd>
          <CornerDownLeft />
        </kbd>
        <span>{t("palette.pick")}</span>
        <kbd>Esc</kbd>
        <span>{t("common.close")}</span>
      </footer>
    </dialog>
  );
}

function commandRow({ icon: Icon, label, within, run }: Command): Row {
  const content = (
    <>
      <Icon />
      <span class="truncate">{label}</span>
      {within && <span class="hint">{within}</span>}
    </>
  );
  return { id: `${within} ${label}`, content, run };
}

function conversationRow(conversation: Conversation, title: ComponentChildren, count = 0): Row {
  const content = (
    <>
      <MessageSquare />
      <span class="truncate">{title}</span>
      {conversation.status === "archived" && <Badge>{t("list.archived")}</Badge>}
      <span class="hint">
        {count > 0 && `${t("palette.matches", { count })} · `}
        {date(conversation.updatedAt)}
      </span>
    </>
  );
  return { id: conversation.id, content, run: () => navigate(`/conversations/${conversation.id}`) };
}

function hitRows({ conversation, title, messages, count }: Schema["ConversationHits"]): Row[] {
  const rows = messages.map(({ messageId, role, snippet }) => ({
    id: messageId,
    class: "hit",
    content: (
      <span>
        <span class="hint">{t(role === "user" ? "thread.question" : "thread.answer")}</span>{" "}
        <span dir="auto">{marked(snippet)}</span>
      </span>
    ),
    run: () => showMessage(conversation.id, messageId, snippet),
  }));
  const heading = conversationRow(
    conversation,
    title.length ? marked(title) : titleOf(conversation),
    count > messages.length ? count : 0,
  );
  // One that was found by a message alone opens at that message.
  const opensAt = title.some(({ isMatch }) => isMatch) ? heading : (rows[0] ?? heading);
  return [{ ...heading, run: opensAt.run }, ...rows];
}

const marked = (stretches: Schema["Stretch"][]) =>
  stretches.map(({ text, isMatch }) => (isMatch ? <mark>{text}</mark> : text));
