import { api } from "../../api/http";
import { ProblemNote } from "../../components/Callout";
import { useLoaded } from "../../components/hooks";
import { usePolledWhile } from "../../components/usePolled";
import { t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { directory } from "../../state/models";
import { Notes } from "./Notes";
import { Workings } from "./Workings";

export function Memory() {
  const status = useLoaded(() => api.get("/memory/status"), [directory.value]);
  const { value, problem, reload } = status;
  const state = value?.embedding.state;
  usePolledWhile(state !== "off" && (!!value?.unembedded || state === "downloading" || state === "loading"), status);
  return (
    <Page title={t("memory.title")}>
      <Column>
        <ProblemNote problem={problem} />
        {value && <Workings status={value} onChanged={reload} />}
        {(value || problem) && <Notes onChanged={reload} />}
      </Column>
    </Page>
  );
}
