import { Route } from "lucide-preact";
import type { Alternative } from "../../components/ModelPicker";
import { t } from "../../i18n";
import { directory } from "../../state/models";

/** Auto routing, as the model picker offers it. */
export function autoRouting(selected: boolean, onPick: () => void): Alternative {
  const isAllowed = !!directory.value?.routing.autoEnabled;
  const hint = t(isAllowed ? "picker.autoHint" : "picker.autoNotAllowed");
  return { label: t("picker.auto"), hint, icon: Route, selected, disabled: !isAllowed, onPick };
}
