import { Problem } from "../../api/problem";
import { Choice } from "../../components/Form";
import { LANGUAGES, type Language, chooseLanguage, language, t } from "../../i18n";
import { Section } from "../../shell/Page";
import { THEMES, theme } from "../../state/theme";
import { report } from "../../state/toasts";
import { NotificationsRow } from "./Notifications";

export function Appearance() {
  return (
    <Section title={t("settings.appearance")} hint={t("settings.appearanceHint")}>
      <div class="card rows">
        <div class="row">
          <strong>{t("settings.language")}</strong>
          <LanguageChoice />
        </div>
        <div class="row">
          <strong>{t("settings.theme")}</strong>
          <Choice
            label={t("settings.theme")}
            value={theme.value}
            options={THEMES.map((name) => [name, t(`theme.${name}`)])}
            onChange={(name) => (theme.value = name)}
          />
        </div>
        <NotificationsRow />
      </div>
    </Section>
  );
}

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
