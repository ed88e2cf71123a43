import { Choice } from "../../components/Form";
import { LanguageChoice } from "../../components/LanguageChoice";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { theme, THEMES } from "../../state/theme";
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
