import { t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { isAdmin } from "../../state/session";
import { Ladder } from "./Ladder";
import { useNames } from "./Origin";
import { Queue } from "./Queue";
import { Rules } from "./Rules";

export function Autonomy() {
  const names = useNames();
  return (
    <Page title={t("autonomy.title")}>
      <Column>
        <Queue names={names} />
        <Rules names={names} />
        {isAdmin.value && <Ladder />}
      </Column>
    </Page>
  );
}
