import { useEffect } from "preact/hooks";
import { api } from "../../api/http";
import { ProblemNote } from "../../components/Callout";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { directory } from "../../state/models";
import { Notes } from "./Notes";
import { Workings } from "./Workings";

const LOOK_AGAIN_AFTER = 1_000;

export function Memory() {
  const { value, problem, reload } = useLoaded(() => api.get("/memory/status"), [directory.value]);
  // The embedding model's work is not announced.
  useEffect(() => {
    const state = value?.embedding.state;
    if (state === "off" || !(value?.unembedded || state === "downloading" || state === "loading")) return;
    const timer = setTimeout(reload, LOOK_AGAIN_AFTER);
    return () => clearTimeout(timer);
  }, [value, problem]);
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
