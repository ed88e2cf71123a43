// Finds formulas among Markdown, as extensions of marked's lexer.
import type { MarkedOptions, Token } from "marked";

export interface FormulaToken {
  type: "formula";
  raw: string;
  /** Null while it is not closed. */
  tex: string | null;
  display: boolean;
}

// Opened on a line of its own, it runs until it is closed, as a code fence does. Otherwise a blank line ends the attempt.
const BLOCKS = [
  /^ {0,3}\$\$ *\n([^]*?)(?:\$\$|($))/,
  /^ {0,3}\\\[ *\n([^]*?)(?:\\\]|($))/,
  /^ {0,3}\$\$((?:(?!\n\n|\$\$)[^])+)\$\$ *(?=\n|$)/,
];

const INLINE: [pattern: RegExp, display: boolean][] = [
  [/^\$\$(?!\$)([^`]+?)\$\$(?!\d)/, true],
  [/^\\\(([^]+?)\\\)/, false],
  // Markdown escapes brackets the same way, as in \[1\].
  [/^\\\[((?=\s|[^\]]*?(?:[=^_+]|\\[a-z]))[^]+?)\\\]/, true],
  // Pandoc's rule, made stricter: in "$5 and $10", "$5-$10" and "$HOME/$USER", the second sign closes nothing.
  [/^\$(?![\s$])((?:\\.|[^\\$`\n])*?(?:\\.|[^\\$`\s(/]))\$(?!(?!th\b)[\w{$])/, false],
];

// An amount, then words, and nothing of TeX.
const FROM_A_PRICE = /^\$\d(?![^]*[\\^_=])[^]* \p{L}{2}/u;

function block(source: string): FormulaToken | undefined {
  for (const pattern of BLOCKS) {
    const [raw, tex = "", open] = pattern.exec(source) ?? [];
    if (raw) return { type: "formula", raw, tex: open === undefined ? tex : null, display: true };
  }
}

function inline(source: string, before: Token[]): FormulaToken | undefined {
  // As in "5$" and "US$".
  if (source[0] === "$" && source[1] !== "$" && /\w/.test(before.at(-1)?.raw.at(-1) ?? "")) return;
  for (const [pattern, display] of INLINE) {
    const [raw, tex = ""] = pattern.exec(source) ?? [];
    if (raw && !FROM_A_PRICE.test(raw)) return { type: "formula", raw, tex, display };
  }
}

/** Where a formula cuts a paragraph short. */
export function formulaStart(source: string): number | undefined {
  const match = /\n\n|\n(?= {0,3}(?:\$\$|\\\[) *\n)/.exec(source);
  return match?.[0] === "\n" ? match.index : undefined;
}

export const FORMULAS: MarkedOptions["extensions"] = {
  renderers: {},
  childTokens: {},
  block: [block],
  startBlock: [formulaStart],
  inline: [inline],
  startInline: [(source) => source.indexOf("$")],
};
