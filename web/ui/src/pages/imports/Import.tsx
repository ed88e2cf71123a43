import { api } from "../../api/http";
import { useRevision } from "../../api/useRevision";
import { ProblemNote } from "../../components/Callout";
import { Loading } from "../../components/Empty";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { Report } from "./Report";
import { Sources } from "./Sources";

export function Import() {
  const revision = useRevision("import");
  const { value, problem, reload } = useLoaded(() => api.get("/imports"), [revision]);
  const current = value?.current;
  return (
    <Page title={t("import.title")}>
      <Column>
        <ProblemNote problem={problem} />
        {!value && !problem && <Loading />}
        {current && current.state !== "open" ? (
          <Report key={current.id} of={current} onChanged={reload} />
        ) : (
          value && <Sources onChanged={reload} />
        )}
      </Column>
    </Page>
  );
}
