import { useLayoutEffect, useRef, useState } from "preact/hooks";

const NEAR_BOTTOM = 24;

/** Keeps a scroller at its end while its content grows, until the user scrolls up. */
export function useFollowing() {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [isAway, setAway] = useState(false);

  function follow() {
    following.current = true;
    setAway(false);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  useLayoutEffect(() => {
    const element = scroller.current!;
    let lastTop = element.scrollTop;
    const look = () => {
      const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_BOTTOM;
      // Growth also leaves the end behind. Only a move upwards is the user's.
      if (isAtEnd || element.scrollTop < lastTop) following.current = isAtEnd;
      lastTop = element.scrollTop;
      setAway(!following.current);
    };
    const observer = new ResizeObserver(() => {
      look();
      if (!following.current) return;
      element.scrollTop = element.scrollHeight;
      lastTop = element.scrollTop;
    });
    element.addEventListener("scroll", look, { passive: true });
    observer.observe(element);
    observer.observe(element.firstElementChild!);
    return () => observer.disconnect();
  }, []);

  return { scroller, isAway, follow };
}
