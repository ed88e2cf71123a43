import { Image } from "lucide-preact";
import type { Links, MarkedToken, Token } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { t } from "../i18n";
import { Formula } from "./figures";
import type { FormulaToken } from "./formulas";
import { inlineTokens } from "./parser";

/** Text becomes elements and never markup, so nothing in it can run or load. */
export function Inline({ text, links }: { text: string; links: Links }) {
  return useMemo(() => <>{render(inlineTokens(text, links), false)}</>, [text, links]);
}

function render(tokens: Token[], inLink: boolean): ComponentChildren {
  return (tokens as (MarkedToken | FormulaToken)[]).map((token) => {
    switch (token.type) {
      case "strong":
        return <strong>{render(token.tokens, inLink)}</strong>;
      case "em":
        return <em>{render(token.tokens, inLink)}</em>;
      case "del":
        return <del>{render(token.tokens, inLink)}</del>;
      case "codespan":
        return <code>{token.text}</code>;
      case "formula":
        return <Formula token={token} />;
      case "br":
        return <br />;
      case "link":
        if (token.autolink) return <Outward href={token.href}>{token.text}</Outward>;
        return <Outward href={withEntities(token.href)}>{render(token.tokens, true)}</Outward>;
      case "image":
        if (inLink) return <ImageLabel alt={token.text} />;
        return (
          <Outward href={withEntities(token.href)}>
            <ImageLabel alt={token.text} />
          </Outward>
        );
      case "escape":
        return token.text;
      default:
        return withEntities(token.raw);
    }
  });
}

function ImageLabel({ alt }: { alt: string }) {
  return (
    <>
      <Image />
      {alt || t("markdown.image")}
    </>
  );
}

function Outward({ href, children }: { href: string; children: ComponentChildren }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <>{children}</>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const decoder = document.createElement("textarea");

/** The browser knows every entity's name. It is handed one entity at a time, and nothing else. */
function withEntities(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    decoder.innerHTML = entity;
    return decoder.value;
  });
}
