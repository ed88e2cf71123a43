import type { ComponentChildren } from "preact";

type Fact = [name: string, value: ComponentChildren];

/** A few large figures, side by side. */
export function Totals({ of }: { of: Fact[] }) {
  return (
    <dl class="totals">
      {of.map(([name, value]) => (
        <div class="card">
          <dt class="caption">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** All that is known of one thing. */
export function Facts({ of }: { of: Fact[] }) {
  return (
    <dl class="fact-list">
      {of.map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}
