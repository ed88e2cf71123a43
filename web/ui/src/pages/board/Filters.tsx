import { CalendarDays, Flag, Tag, UserRound, X } from "lucide-preact";
import { IconButton } from "../../components/Button";
import { SearchBox } from "../../components/Form";
import { Select } from "../../components/Select";
import { useTypedSearch } from "../../components/typing";
import { t } from "../../i18n";
import { localDay } from "../../i18n/format";
import type { Person } from "./names";
import { priorityOptions } from "./priorities";
import type { BoardState, Filter } from "./state";

export function Filters({ state, people, tags }: { state: BoardState; people: Person[]; tags: string[] }) {
  const filter = state.filter.value;
  const set = (name: keyof Filter, value: string | null) =>
    state.setFilter({ ...state.filter.value, [name]: value || undefined });

  const search = useTypedSearch((q) => set("q", q));

  function clear() {
    search.onQuery("");
    state.setFilter({});
  }

  const select = (name: Exclude<keyof Filter, "q">, icon: typeof Tag, options: [string, string][]) => (
    <Select
      label={t(`board.${name}`)}
      icon={icon}
      variant={filter[name] ? undefined : "ghost"}
      value={filter[name] ?? null}
      options={[[null, t(`board.${name}.any`)], ...options]}
      onChange={(value) => set(name, value)}
    />
  );
  const knownTags = [...new Set([...tags, ...(filter.tag ? [filter.tag] : [])])];
  return (
    <div class="board-filters" role="search">
      <SearchBox label={t("board.search")} {...search} />
      {select("priority", Flag, priorityOptions())}
      {select("dueBy", CalendarDays, [
        [localDay(-1), t("board.overdue")],
        [localDay(), t("board.byToday")],
        [localDay(7), t("board.inAWeek")],
      ])}
      {(people.length > 1 || filter.assignee) &&
        select(
          "assignee",
          UserRound,
          people.map(({ id, username }) => [id, username]),
        )}
      {knownTags.length > 0 &&
        select(
          "tag",
          Tag,
          knownTags.map((tag) => [tag, tag]),
        )}
      {Object.values(filter).some(Boolean) && <IconButton icon={X} label={t("board.clear")} onClick={clear} />}
    </div>
  );
}
