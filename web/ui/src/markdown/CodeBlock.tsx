import { useEffect, useRef, useState } from "preact/hooks";
import { outer } from "../api/base";
import { CopyButton } from "../components/CopyButton";
import { t } from "../i18n";
import { type HighlightAnswer, type HighlightRequest, inPieces } from "./pieces";

// Colouring much at once would mean laying all of it out again at once.
const CHARACTERS_PER_ROUND = 3000;

let worker: Worker | undefined;
let requests = 0;
const waiting = new Map<number, (markup: string[]) => void>();

function highlight(code: string, language: string): Promise<string[]> {
  worker ??= new Worker(outer(HIGHLIGHTER_URL), { type: "module" });
  worker.onmessage ??= ({ data }: MessageEvent<HighlightAnswer>) => {
    waiting.get(data.id)?.(data.markup);
    waiting.delete(data.id);
  };
  const request: HighlightRequest = { id: ++requests, code, language };
  worker.postMessage(request);
  return new Promise((resolve) => waiting.set(request.id, resolve));
}

/** The colours lag behind a growing block: what has none yet is shown plain. */
export function CodeBlock({ code, language }: { code: string; language: string }) {
  const [done, setDone] = useState({ code: "", language: "", pieces: [] as string[], markup: [] as string[] });
  const busy = useRef(false);
  useEffect(() => {
    if (!language || busy.current || (done.code === code && done.language === language)) return;
    busy.current = true;
    const part = code.slice(0, done.code.length + CHARACTERS_PER_ROUND);
    void highlight(part, language).then((markup) => {
      busy.current = false;
      setDone({ code: part, language, pieces: inPieces(part), markup });
    });
  }, [code, language, done]);

  return (
    <div class="code">
      <div class="code-bar">
        <span>{language}</span>
        <CopyButton text={code} label={t("markdown.copyCode")} />
      </div>
      <pre tabindex={0}>
        {inPieces(code).map((piece, index) => {
          const [source = "", markup] = [done.pieces[index], done.markup[index]];
          const isColoured = markup !== undefined && piece.startsWith(source);
          return (
            <code>
              {/* highlight.js escapes the code, and adds only spans with classes. */}
              {isColoured && <span dangerouslySetInnerHTML={{ __html: markup }} />}
              {isColoured ? piece.slice(source.length) : piece}
            </code>
          );
        })}
      </pre>
    </div>
  );
}
