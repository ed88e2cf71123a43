import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Schema } from "../../api/types";

const SEARCH_AFTER = 120;
const AGAIN_WHILE_INDEXING = 1_000;
const [PAGE, MOST] = [10, 200];

interface Answer {
  query: string;
  found?: Schema["SearchResults"];
  problem?: Problem;
}

/** What was found stays until the next answer, so that the list does not flicker with each key. */
export function useSearch(query: string) {
  const [answer, setAnswer] = useState<Answer>({ query: "" });
  const [wider, setWider] = useState({ query: "", limit: PAGE });
  const limit = wider.query === query ? wider.limit : PAGE;

  useEffect(() => {
    if (!query) return setAnswer({ query });
    let isWanted = true;
    let timer = setTimeout(ask, SEARCH_AFTER);
    async function ask() {
      const next: Answer = await api.get("/search", { query: { q: query, limit } }).then(
        (found) => ({ query, found }),
        (error) => ({ query, problem: Problem.from(error) }),
      );
      if (!isWanted) return;
      setAnswer(next);
      if (next.found?.indexing) timer = setTimeout(ask, AGAIN_WHILE_INDEXING);
    }
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query, limit]);

  const { found, problem } = query ? answer : ({} as Answer);
  const more = found?.hasMore && limit < MOST ? () => setWider({ query, limit: Math.min(limit * 3, MOST) }) : null;
  return { found, problem, more, isBusy: answer.query !== query };
}
