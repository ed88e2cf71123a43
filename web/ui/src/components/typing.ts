// Waiting for a pause in typing.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const SEARCH_AFTER = 150;

/** The value as it was at the last pause. */
export function useSettled<T>(value: T, pauseMs: number): T {
  const [settled, setSettled] = useState(value);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setSettled(value), pauseMs);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** The attributes of a search box that calls `search` at each pause. */
export function useTypedSearch(search: (query: string) => void) {
  const [value, onQuery] = useState("");
  const query = useSettled(value.trim(), SEARCH_AFTER);
  const searched = useRef(query);
  useLayoutEffect(() => {
    if (query !== searched.current) search((searched.current = query));
  }, [query]);
  return { value, onQuery, maxlength: 500 };
}
