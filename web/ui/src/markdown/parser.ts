// Markdown to tokens. Blocks are split here; their inline content is read only when a block is rendered.
import { Lexer, type Links, type MarkedToken, Tokenizer } from "marked";
import { FORMULAS, formulaStart } from "./formulas";

/** Raw HTML is text like any other. */
class WithoutHtml extends Tokenizer {
  override html = () => undefined;
  override tag = () => undefined;

  /** A formula's lone "=" underlines no heading. */
  override lheading(source: string) {
    const heading = super.lheading(source);
    return heading && formulaStart(heading.raw) === undefined ? heading : undefined;
  }
}

function lexer(links: Links): Lexer {
  const made = new Lexer({ gfm: true, breaks: true, tokenizer: new WithoutHtml(), extensions: FORMULAS });
  Object.assign(made.tokens.links, links);
  return made;
}

export function inlineTokens(text: string, links: Links): MarkedToken[] {
  return lexer(links).inlineTokens(text) as MarkedToken[];
}

/** Splits a growing text into blocks, and reads again only those that can still change. */
export class BlockReader {
  /** The targets of reference links. A new object whenever one is defined. */
  links: Links = {};

  private settled: MarkedToken[] = [];
  private settledText = "";
  private settledLinks: Links = {};

  read(source: string): MarkedToken[] {
    const text = source.replace(/\r\n?/g, "\n");
    if (!text.startsWith(this.settledText)) [this.settled, this.settledText, this.settledLinks] = [[], "", {}];

    const rest = text.slice(this.settledText.length);
    const reader = lexer(this.settledLinks);
    const fresh = reader.blockTokens(rest, []) as MarkedToken[];
    if (JSON.stringify(reader.tokens.links) !== JSON.stringify(this.links)) this.links = reader.tokens.links;

    const blocks = [...this.settled, ...fresh];
    this.settle(rest, fresh);
    return blocks;
  }

  /** The last two blocks stay open: "2" after a list is a paragraph only until its dot arrives. */
  private settle(rest: string, fresh: MarkedToken[]): void {
    const firstOpen = fresh.filter(({ type }) => type !== "space").at(-2);
    const count = firstOpen ? fresh.indexOf(firstOpen) : 0;
    const raw = (tokens: MarkedToken[]) => tokens.map((token) => token.raw).join("");
    const [closed, open] = [raw(fresh.slice(0, count)), raw(fresh.slice(count))];
    // A token's `raw` is not always its exact source, so the cut is taken from whichever side agrees.
    const length = rest.startsWith(closed) ? closed.length : rest.endsWith(open) ? rest.length - open.length : 0;
    if (!count || !length) return;
    this.settledText += rest.slice(0, length);
    for (const token of fresh.slice(0, count)) {
      this.settled.push(token);
      if (token.type === "def") this.settledLinks[token.tag] = token;
    }
  }
}
