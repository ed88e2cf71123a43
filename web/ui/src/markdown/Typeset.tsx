import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import temml from "temml";
import { t } from "../i18n";
import { FormulaSource } from "./figures";
import type { FormulaToken } from "./formulas";

// A page of TeX. Typesetting holds up the page, so more than that stays source.
const LONGEST = 10_000;

interface TreeNode {
  attributes?: Record<string, string>;
  style?: Record<string, string>;
  children?: TreeNode[];
  label?: string;
  toNode(): Element;
}

/** MathML elements, made one by one and never from markup. Commands that link or load are off. */
export function Typeset({ token }: { token: FormulaToken }) {
  const { tex, display } = token;
  const holder = useRef<HTMLSpanElement>(null);
  const math = useMemo(() => (tex && tex.length <= LONGEST ? typeset(tex, display) : null), [tex, display]);
  useLayoutEffect(() => void (math && holder.current?.replaceChildren(math)), [math]);
  if (!math) return <FormulaSource token={token} title={tex === null ? undefined : t("formula.broken")} />;
  return <span ref={holder} class={display ? "formula display" : "formula"} tabindex={display ? 0 : undefined} />;
}

function typeset(tex: string, displayMode: boolean): Element | null {
  try {
    const options = { displayMode, throwOnError: true, trust: false, maxSize: [20, 200] as [number, number] };
    const tree: TreeNode = temml.__renderToMathMLTree(tex, options);
    tame(tree);
    return tree.toNode();
  } catch {
    return null;
  }
}

/** A label could take an id of the page's, and the content security policy forbids style attributes. */
function tame(node: TreeNode): void {
  const { style, id: _id, href: _href, ...harmless } = node.attributes ?? {};
  const [, property, value] = /([\w-]+):([^;]+)/.exec(style ?? "") ?? [];
  if (property && value) node.style = { ...node.style, [property]: value };
  Object.assign(node, { attributes: harmless, label: "", href: "" });
  node.children?.forEach(tame);
}
