// Numbers, sizes and times, as the chosen language writes them.
import { language } from ".";

const formats = new Map<string, Intl.NumberFormat>();

export function number(value: number, options: Intl.NumberFormatOptions = {}): string {
  // Making a format costs a hundred times more than using one.
  const key = language.value + JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.NumberFormat(language.value, options);
  formats.set(key, format);
  return format.format(value);
}

function scaled(value: number, units: [name: string, size: number][]): string {
  const [unit, size] = units.findLast(([, size]) => value >= size) ?? units[0]!;
  return number(value / size, { style: "unit", unit, maximumFractionDigits: value / size < 10 ? 1 : 0 });
}

export function bytes(count: number): string {
  return scaled(Math.max(count, count && 100), [
    ["kilobyte", 1e3],
    ["megabyte", 1e6],
    ["gigabyte", 1e9],
  ]);
}

export function duration(milliseconds: number): string {
  return scaled(milliseconds, [
    ["millisecond", 1],
    ["second", 1e3],
    ["minute", 60e3],
    ["hour", 3600e3],
    ["day", 86400e3],
  ]);
}

/** A small amount keeps two digits, so that it never reads as nothing. */
export function dollars(usd: number): string {
  return number(usd, { style: "currency", currency: "USD", ...(usd < 0.1 && { maximumSignificantDigits: 2 }) });
}

export function date(iso: string): string {
  return new Date(iso).toLocaleDateString(language.value, { dateStyle: "medium" });
}

export function dateAndTime(iso: string): string {
  return new Date(iso).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "short" });
}

/** A day of the calendar, such as 2027-01-31, which no time zone may move. */
export function day(iso: string, options: Intl.DateTimeFormatOptions = { dateStyle: "medium" }): string {
  return new Date(iso).toLocaleDateString(language.value, { ...options, timeZone: "UTC" });
}

export function percent(share: number): string {
  return number(share, { style: "percent", maximumFractionDigits: share < 0.1 ? 1 : 0 });
}

/** The day of the browser's calendar that is so many days from a moment, as YYYY-MM-DD. */
export function localDay(daysLater = 0, from = new Date()): string {
  return new Date(Date.UTC(from.getFullYear(), from.getMonth(), from.getDate() + daysLater)).toISOString().slice(0, 10);
}

export function shortDay(iso: string): string {
  return day(iso, iso.startsWith(localDay().slice(0, 4)) ? { month: "short", day: "numeric" } : undefined);
}

export function timeOfDay(iso: string, timeStyle: "short" | "medium" = "short"): string {
  return new Date(iso).toLocaleTimeString(language.value, { timeStyle });
}
