import { ArrowUpRight, Shapes } from "lucide-preact";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { toggled } from "../../components/lists";
import { moveFocus } from "../../components/Menu";
import { MenuOption } from "../../components/MenuOption";
import { Popover } from "../../components/Popover";
import { t } from "../../i18n";
import { navigate } from "../../state/router";
import { canChat } from "../../state/session";
import type { Framed } from "../conversation/frame/change";
import { usePins } from "../sources/usePins";
import { useDesigns } from "./useDesigns";

export function DesignsMenu(framed: Framed) {
  const { designs, problem } = useDesigns(framed.conversation.designIds);
  const [attached, setAttached] = usePins(framed, "designIds", designs ?? []);
  const label = t("designs.attachedCount", { count: attached.length });
  return (
    <Popover
      trigger={(opens) => (
        <Button
          variant="ghost"
          class={attached.length ? "designs-count" : "square"}
          icon={Shapes}
          aria-label={label}
          title={label}
          aria-haspopup="menu"
          {...opens}
        >
          {attached.length || null}
        </Button>
      )}
    >
      {() => (
        <div class="select-menu designs-menu">
          <p class="caption">{t("designs.attached")}</p>
          <ProblemNote problem={problem} />
          {designs?.length === 0 && <p class="hint">{t("designs.none")}</p>}
          <div class="menu" role="menu" aria-label={t("designs.attached")} onKeyDown={moveFocus}>
            {designs?.map(({ id, name }) => (
              <MenuOption
                key={id}
                text={name}
                several
                checked={attached.includes(id)}
                disabled={!canChat.value}
                onClick={() => canChat.value && setAttached(toggled(attached, id))}
              />
            ))}
            <button type="button" class="option" role="menuitem" onClick={() => navigate("/design")}>
              <span class="option-text">{t("designs.open")}</span>
              <ArrowUpRight />
            </button>
          </div>
        </div>
      )}
    </Popover>
  );
}
