import { Problem } from "../api/problem";
import { chooseLanguage, type Language, language, LANGUAGES, t } from "../i18n";
import { report } from "../state/toasts";
import { Choice } from "./Form";

export function LanguageChoice() {
  return (
    <Choice
      label={t("settings.language")}
      value={language.value}
      options={Object.entries(LANGUAGES) as [Language, string][]}
      onChange={(chosen) => chooseLanguage(chosen).catch(() => report(new Problem("asset_not_found")))}
    />
  );
}
