// How sums of model calls are written.
import type { Schema } from "../../api/types";
import { language } from "../../i18n";
import { named } from "../../i18n/explain";
import { number } from "../../i18n/format";

export type Figures = Schema["Figures"];

const DAY = 86_400_000;

export const whole = (value: number) => number(value, { maximumFractionDigits: 0 });
export const known = (value: number | null, format = whole) => (value === null ? "–" : format(value));

type Tokens = Pick<Figures, "inputTokens" | "cacheReadTokens" | "cacheWriteTokens" | "outputTokens">;

/** With what was read from a cache or written to one. */
const promptTokens = (of: Tokens) =>
  of.inputTokens === null ? null : of.inputTokens + (of.cacheReadTokens ?? 0) + (of.cacheWriteTokens ?? 0);

export const allTokens = (of: Tokens) => (of.outputTokens === null ? null : (promptTokens(of) ?? 0) + of.outputTokens);

export const purposeName = (purpose: string) => named("purpose", purpose);

/** A plot's points for so many days. One without a call is zero. The server's calendar may be a day off the browser's. */
export function daily(figures: Schema["DayFigures"][], count: number, value: (of: Figures) => number | null) {
  const byTime = new Map(figures.map((one) => [Date.parse(one.day), one]));
  const now = new Date();
  const last = Math.max(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()), ...byTime.keys());
  const first = Math.min(last - (count - 1) * DAY, ...byTime.keys());
  // One for all: making a format costs far more than using it.
  const style = new Intl.DateTimeFormat(language.value, {
    day: "numeric",
    month: "short",
    year: count > 180 ? "numeric" : undefined,
    timeZone: "UTC",
  });
  return Array.from({ length: (last - first) / DAY + 1 }, (_, index) => {
    const [time, found] = [first + index * DAY, byTime.get(first + index * DAY)];
    return { label: style.format(time), value: found ? value(found) : 0 };
  });
}
