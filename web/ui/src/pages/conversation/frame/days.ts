/** The day of the browser's calendar that is so many days from a moment, as YYYY-MM-DD. */
export function localDay(daysLater = 0, from = new Date()): string {
  return new Date(Date.UTC(from.getFullYear(), from.getMonth(), from.getDate() + daysLater)).toISOString().slice(0, 10);
}
