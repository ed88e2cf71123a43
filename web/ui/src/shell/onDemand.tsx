// Code that is fetched when it is first shown, with its texts and styles, which keeps the first load small.
import { signal } from "@preact/signals";
import type { ComponentChildren, FunctionComponent } from "preact";
import { outer } from "../api/base";
import { Problem } from "../api/problem";
import { ProblemNote } from "../components/Callout";
import { Loading } from "../components/Empty";
import { useLoaded } from "../components/hooks";
import { type Key, loadLaterTexts, t } from "../i18n";
import { Column, Page } from "./Page";

type Load<Props> = () => Promise<FunctionComponent<Props>>;

let styles: Promise<unknown> | undefined;

function loadLaterStyles(): Promise<unknown> {
  return (styles ??= new Promise((onload, reject) => {
    const link = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href: outer(LATER_STYLES_URL),
      onload,
    });
    link.onerror = () => {
      styles = undefined;
      link.remove();
      reject(new Problem("asset_not_found"));
    };
    document.head.append(link);
  }));
}

/** `meanwhile` is shown until it has come. */
export function partOnDemand<Props extends object>(
  load: Load<Props>,
  meanwhile: (failure: ComponentChildren, props: Props) => ComponentChildren = (failure) => failure,
) {
  const loaded = signal<FunctionComponent<Props> | null>(null);

  function Placeholder({ props }: { props: Props }) {
    const { problem } = useLoaded(async () => {
      [loaded.value] = await Promise.all([load(), loadLaterTexts(), loadLaterStyles()]);
    });
    return <>{meanwhile(problem && <ProblemNote problem={new Problem("asset_not_found")} />, props)}</>;
  }

  return (props: Props) => (loaded.value ? <loaded.value {...props} /> : <Placeholder props={props} />);
}

/** For a part that has no room to say that it could not be loaded. */
export const quietlyOnDemand = <Props extends object>(load: Load<Props>) => partOnDemand(load, () => null);

export function pageOnDemand<Props extends object>(title: Key, load: Load<Props>) {
  return partOnDemand(load, (failure) => (
    <Page title={t(title)}>
      <Column>{failure ?? <Loading />}</Column>
    </Page>
  ));
}
