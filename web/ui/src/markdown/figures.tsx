// Formulas and diagrams. Each shows its source until its code has come, and for good if it is broken.
import { partOnDemand } from "../shell/onDemand";
import { CodeBlock } from "./CodeBlock";
import type { FormulaToken } from "./formulas";

export function FormulaSource({ token, title }: { token: FormulaToken; title?: string }) {
  return (
    <code class={token.display ? "formula-source" : undefined} title={title}>
      {token.raw.trim()}
    </code>
  );
}

export const Formula = partOnDemand<{ token: FormulaToken }>(
  async () => (await import("./Typeset")).Typeset,
  (_, { token }) => <FormulaSource token={token} />,
);

export const Diagram = partOnDemand<{ source: string }>(
  async () => (await import("./Drawing")).Drawing,
  (_, { source }) => <CodeBlock code={source} language="mermaid" />,
);
