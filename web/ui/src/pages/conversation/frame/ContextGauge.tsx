import { ChartPie } from "lucide-preact";
import { useState } from "preact/hooks";
import { t } from "../../../i18n";
import { percent } from "../../../i18n/format";
import { partOnDemand } from "../../../shell/onDemand";
import type { Framed } from "./change";
import { FillLine, fillText } from "./fill";

const Composition = partOnDemand(async () => (await import("../composition/Composition")).Composition);

/** How full the window is: a line along the top of the page, and a figure that is easier to hit. */
export function ContextGauge({ conversation }: Framed) {
  const [isOpen, setOpen] = useState(false);
  const fill = conversation.contextFill;
  const text = fill ? fillText(fill) : t("fill.none");
  return (
    <>
      <button
        type="button"
        class="button ghost context-gauge"
        aria-label={text}
        title={text}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <FillLine fill={fill} />
        <ChartPie />
        {!!fill?.window && <span>{(fill.measured ? "" : "~") + percent(fill.tokens / fill.window)}</span>}
      </button>
      {isOpen && <Composition conversation={conversation} onClose={() => setOpen(false)} />}
    </>
  );
}
