import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { Problem } from "../api/problem";
import { ProblemNote } from "../components/Callout";
import { Loading } from "../components/Empty";
import { useLoaded } from "../components/hooks";
import { type Key, t } from "../i18n";
import { Column, Page } from "./Page";

/** A page whose code is fetched when it is first opened, which keeps the first load small. */
export function onDemand<Props extends object>(title: Key, load: () => Promise<FunctionComponent<Props>>) {
  const loaded = signal<FunctionComponent<Props> | null>(null);

  function Placeholder() {
    const { problem } = useLoaded(async () => (loaded.value = await load()));
    return (
      <Page title={t(title)}>
        <Column>{problem ? <ProblemNote problem={new Problem("asset_not_found")} /> : <Loading />}</Column>
      </Page>
    );
  }

  return (props: Props) => (loaded.value ? <loaded.value {...props} /> : <Placeholder />);
}
