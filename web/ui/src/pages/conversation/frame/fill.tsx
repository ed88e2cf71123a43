import type { Schema } from "../../../api/types";
import { t } from "../../../i18n";
import { number, percent } from "../../../i18n/format";

type Fill = Schema["ContextFill"];

export function fillText({ tokens, window, measured }: Fill): string {
  const roughly = measured ? "" : "~";
  const values = { tokens: roughly + number(tokens), how: t(measured ? "fill.measured" : "fill.estimated") };
  if (!window) return t("fill.unknown", values);
  return t("fill.known", { ...values, share: roughly + percent(tokens / window), window: number(window) });
}

/** Less would look like a speck on the screen. */
const SHOWN_FROM = 0.03;

/** A line that is as full as the window. */
export function FillLine({ fill }: { fill: Fill | null }) {
  const share = fill?.window ? Math.min(1, fill.tokens / fill.window) : 0;
  const tone = share < 0.5 ? "success" : share < 0.75 ? "warning" : "danger";
  return (
    <span class="fill-line">
      {share >= SHOWN_FROM && <span class={`is-${tone}`} style={{ width: `${share * 100}%` }} />}
    </span>
  );
}
