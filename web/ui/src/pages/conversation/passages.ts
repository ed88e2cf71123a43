import type { ToolRow } from "../../api/types";

/** Calls that follow one another, and the text that leads up to them. `start` and `end` index the string. */
interface Passage {
  start: number;
  end: number;
  rows: ToolRow[];
}

/** The daemon counts code points, of which some take two places in a string. */
export function passages(text: string, rows: ToolRow[]): Passage[] {
  const found: Passage[] = [];
  let [index, counted] = [0, 0];
  for (const row of rows) {
    for (; counted < row.textOffset && index < text.length; counted++)
      index += text.codePointAt(index)! > 0xffff ? 2 : 1;
    const last = found.at(-1);
    if (last && !text.slice(last.end, index).trim()) last.rows.push(row);
    else found.push({ start: last?.end ?? 0, end: index, rows: [row] });
  }
  return found;
}
