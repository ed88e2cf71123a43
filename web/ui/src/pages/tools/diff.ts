export interface DiffLine {
  /** A `hunk` or a `remark` is about the file, and no line of it. */
  kind: "added" | "removed" | "kept" | "hunk" | "remark";
  text: string;
  before?: number;
  after?: number;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const FILE_HEADER = /^(--- |\+\+\+ |index )/;

/** A hunk's own counts say where it ends, since a removed line can look like a header. */
export function parseDiff(unified: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let [before, after, beforeEnd, afterEnd] = [0, 0, 0, 0];
  for (const line of unified.replace(/\r?\n$/, "").split(/\r?\n/)) {
    const sign = before < beforeEnd || after < afterEnd ? line[0] : undefined;
    const [text, hunk] = [line.slice(1), HUNK.exec(line)];
    if (sign === "+") lines.push({ kind: "added", text, after: after++ });
    else if (sign === "-") lines.push({ kind: "removed", text, before: before++ });
    else if (sign === " ") lines.push({ kind: "kept", text, before: before++, after: after++ });
    else if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[3])];
      [beforeEnd, afterEnd] = [before + Number(hunk[2] ?? 1), after + Number(hunk[4] ?? 1)];
      if (lines.length) lines.push({ kind: "hunk", text: line });
    } else if (!FILE_HEADER.test(line)) lines.push({ kind: "remark", text: line });
  }
  return lines;
}
