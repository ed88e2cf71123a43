// Highlights off the main thread, where neither a long block nor a slow pattern can hold up the page.
import hljs from "highlight.js/lib/core";
import { ALIASES, GRAMMARS } from "./grammars";
import { type HighlightAnswer, type HighlightRequest, inPieces } from "./pieces";

onmessage = async ({ data: { id, code, language } }: MessageEvent<HighlightRequest>) => {
  const answer: HighlightAnswer = { id, markup: await highlight(code, language.toLowerCase()).catch(() => []) };
  postMessage(answer);
};

async function highlight(code: string, name: string): Promise<string[]> {
  const language = ALIASES[name] ?? name;
  const load = GRAMMARS[language];
  if (!load) return [];
  if (!hljs.listLanguages().includes(language)) hljs.registerLanguage(language, (await load()).default);
  return balanced(inPieces(hljs.highlight(code, { language }).value));
}

/** A comment or a string may run on into the next piece, and each piece has to stand alone. */
function balanced(pieces: string[]): string[] {
  const open: string[] = [];
  return pieces.map((piece) => {
    const reopened = open.join("");
    for (const [tag] of piece.matchAll(/<[^>]+>/g)) {
      if (tag === "</span>") open.pop();
      else open.push(tag);
    }
    return reopened + piece + "</span>".repeat(open.length);
  });
}
