const LINES_PER_PIECE = 40;

/** Code is laid out in pieces, so that a new line of a long block costs no more than one of a short block. */
export function inPieces(text: string): string[] {
  const lines = text.split("\n");
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_PIECE) }, (_, index) => {
    const end = (index + 1) * LINES_PER_PIECE;
    return lines.slice(end - LINES_PER_PIECE, end).join("\n") + (end < lines.length ? "\n" : "");
  });
}

export interface HighlightRequest {
  id: number;
  code: string;
  language: string;
}

export interface HighlightAnswer {
  id: number;
  /** The markup of each piece, or nothing for a language that is not known. */
  markup: string[];
}
