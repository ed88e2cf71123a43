// A design is only ever shown by the daemon, in a frame with no scripts and no origin.
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { address } from "../../api/http";
import { useSettled } from "../../components/typing";
import { t } from "../../i18n";
import type { Design } from "./useDesigns";

const TYPING_PAUSE = 400;

export function SavedFrame({ design }: { design: Design }) {
  const src = address("/designs/{design_id}/frame", { path: { design_id: design.id } });
  return <iframe key={design.updatedAt} sandbox="" src={src} title={design.name} loading="lazy" />;
}

/** For markup that is being typed. */
export function LiveFrame({ markup }: { markup: string }) {
  const shown = useSettled(markup, TYPING_PAUSE);
  // A new frame each time, since loading into one that has a page would add to the browser's history.
  return <PostedFrame key={shown} markup={shown} />;
}

function PostedFrame({ markup }: { markup: string }) {
  const name = useId();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.submit(), []);
  return (
    <>
      <iframe sandbox="" name={name} title={t("designs.preview")} />
      <form ref={form} method="post" action={address("/designs/preview", {})} target={name} hidden>
        <input type="hidden" name="markup" value={markup} />
      </form>
    </>
  );
}
