import type { Links, MarkedToken, Token, Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useEffect, useErrorBoundary, useMemo, useState } from "preact/hooks";
import { CodeBlock } from "./CodeBlock";
import { Diagram, Formula } from "./figures";
import type { FormulaToken } from "./formulas";
import { Inline } from "./Inline";
import { BlockReader } from "./parser";

// A burst is spread over several frames, so that none of them takes long.
const CHARACTERS_PER_FRAME = 1500;

/** What is nested too deeply for the stack is shown as it was written, or it would take the conversation with it. */
export function Markdown({ text }: { text: string }) {
  const [failure] = useErrorBoundary();
  return failure ? <div class="markdown verbatim">{text}</div> : <Blocks text={text} />;
}

function Blocks({ text }: { text: string }) {
  const [reader] = useState(() => new BlockReader());
  const [painted, setPainted] = useState(text.length);
  const shown = text.slice(0, painted + CHARACTERS_PER_FRAME);
  useEffect(() => setPainted(shown.length), [shown.length]);

  return useMemo(() => {
    const blocks = reader.read(shown);
    return <div class="markdown">{renderBlocks(blocks, reader.links)}</div>;
  }, [shown]);
}

// Preact skips an element that it is handed again, so a settled block costs nothing.
const rendered = new WeakMap<Token, { links: Links; element: ComponentChildren }>();

function renderBlocks(tokens: Token[], links: Links): ComponentChildren {
  return tokens.map((token) => {
    let entry = rendered.get(token);
    if (entry?.links !== links) rendered.set(token, (entry = { links, element: block(token as MarkedToken, links) }));
    return entry.element;
  });
}

function block(token: MarkedToken | FormulaToken, links: Links): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "hr":
      return <hr />;
    case "heading":
      // The page's own title is its one h1.
      return h(`h${Math.min(token.depth + 1, 6)}`, null, <Inline text={token.text} links={links} />);
    case "paragraph":
      return (
        <p>
          <Inline text={token.text} links={links} />
        </p>
      );
    case "text":
      return <Inline text={token.text} links={links} />;
    case "blockquote":
      return <blockquote>{renderBlocks(token.tokens, links)}</blockquote>;
    case "formula":
      return <Formula token={token} />;
    case "code":
      // Half a diagram is a broken one.
      if (/^mermaid\b/i.test(token.lang ?? "") && /\n *(```+|~~~+)\s*$/.test(token.raw))
        return <Diagram source={token.text} />;
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0] ?? ""} />;
    case "list": {
      const items = token.items.map((item) => <ListItem item={item} links={links} />);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "checkbox":
      return null;
    case "table":
      return <Table table={token} links={links} />;
    default:
      return <p>{token.raw}</p>;
  }
}

function ListItem({ item, links }: { item: Tokens.ListItem; links: Links }) {
  return useMemo(
    () => (
      <li class={item.task ? "task" : undefined}>
        {item.task && <input type="checkbox" checked={item.checked} disabled aria-label={item.text} />}
        {renderBlocks(item.tokens, links)}
      </li>
    ),
    [item.raw, item.loose, links],
  );
}

function Table({ table, links }: { table: Tokens.Table; links: Links }) {
  const row = (cells: Tokens.TableCell[]) => (
    <tr>
      {cells.map(({ header, align, text }) =>
        h(header ? "th" : "td", { class: align && `align-${align}` }, <Inline text={text} links={links} />),
      )}
    </tr>
  );
  return (
    <div class="table-scroll" tabindex={0}>
      <table>
        <thead>{row(table.header)}</thead>
        <tbody>{table.rows.map(row)}</tbody>
      </table>
    </div>
  );
}
