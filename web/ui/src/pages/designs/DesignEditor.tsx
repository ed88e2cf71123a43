import { signal } from "@preact/signals";
import { api } from "../../api/http";
import { useRevision } from "../../api/useRevision";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Pending } from "../../components/Empty";
import { Field, Form } from "../../components/Form";
import { useAction, useLoaded } from "../../components/hooks";
import { Link } from "../../components/Link";
import { TextArea } from "../../components/TextArea";
import { t } from "../../i18n";
import { Column, Page } from "../../shell/Page";
import { navigate } from "../../state/router";
import { canChat, user } from "../../state/session";
import { confirmWith } from "../../state/toasts";
import { LiveFrame, SavedFrame } from "./Frames";

export const NEW = "new";

const STARTER = `<!doctype html>
<style>
  body { margin: 0; padding: 48px; font-family: system-ui, sans-serif; }
</style>
<main id="page">
  <h1></h1>
</main>
`;

interface Edit {
  name: string;
  markup: string;
  basedOn?: string;
}

// By user and design. They last while one visits other pages, and closing the tab on one asks first.
const unsaved = signal<Record<string, Edit>>({});
const slotOf = (id: string) => `${user.value?.id} ${id}`;
addEventListener("beforeunload", (event) => Object.keys(unsaved.value).length && event.preventDefault());

export function DesignEditor({ id }: { id: string }) {
  const path = { design_id: id };
  const stored = useLoaded(
    async () => (id === NEW ? null : api.get("/designs/{design_id}", { path })),
    [useRevision("designs")],
  );
  const { busy, problem, run } = useAction();
  const slot = slotOf(id);
  const design = stored.value?.design;
  const back = (
    <Link class="button ghost design-back" href="/design">
      {t("designs.all")}
    </Link>
  );
  if (stored.value === undefined) {
    return (
      <Page title={t("designs.title")} actions={back}>
        <Column>{<Pending problem={stored.problem} />}</Column>
      </Page>
    );
  }

  const shown: Edit = unsaved.value[slot] ?? {
    name: design?.name ?? "",
    markup: stored.value?.markup ?? STARTER.replace("<h1>", `<h1>${t("designs.add")}`),
    basedOn: design?.updatedAt,
  };
  const edit = (change: Partial<Edit>) => (unsaved.value = { ...unsaved.value, [slot]: { ...shown, ...change } });

  function discard() {
    const { [slot]: _, ...others } = unsaved.value;
    unsaved.value = others;
  }

  async function saveAsNew() {
    const sent = unsaved.value[slot];
    const made = await api.post("/designs", { body: { name: shown.name, markup: shown.markup } });
    const latest = unsaved.value[slot];
    if (latest && latest !== sent) {
      unsaved.value = { ...unsaved.value, [slotOf(made.id)]: { ...latest, basedOn: made.updatedAt } };
    }
    discard();
    confirmWith(t("designs.saved"));
    navigate(`/design/${made.id}`, { replace: id === NEW });
  }

  async function save() {
    const sent = unsaved.value[slot];
    const { updatedAt } = await api.patch("/designs/{design_id}", { path, body: shown });
    await stored.reload();
    const latest = unsaved.value[slot];
    // What was typed meanwhile is still to be saved.
    if (latest === sent) discard();
    else edit({ ...latest, basedOn: updatedAt });
    confirmWith(t("designs.saved"));
  }

  const isEdited = slot in unsaved.value;
  const overwrites = !!design?.isOwn && !stored.problem;
  const copy = <Button onClick={() => run(saveAsNew)}>{t("designs.saveCopy")}</Button>;
  return (
    <Page title={design?.name ?? t("designs.add")} actions={back}>
      <div class="design-editor">
        <Form onSubmit={() => run(overwrites ? save : saveAsNew)}>
          <Field
            label={t("common.name")}
            value={shown.name}
            maxlength={200}
            autocomplete="off"
            readonly={!canChat.value}
            required
            onInput={({ currentTarget }) => edit({ name: currentTarget.value })}
          />
          <TextArea
            label={t("designs.markup")}
            value={shown.markup}
            dir="ltr"
            spellcheck={false}
            readonly={!canChat.value}
            onInput={({ currentTarget }) => edit({ markup: currentTarget.value })}
          />
          <ProblemNote problem={problem ?? stored.problem} action={problem?.code === "design_changed" && copy} />
          {canChat.value && (
            <footer>
              {isEdited && <Badge tone="warning">{t("designs.unsaved")}</Badge>}
              {isEdited && <Button onClick={discard}>{t("designs.discard")}</Button>}
              <Button type="submit" variant="primary" busy={busy}>
                {t(overwrites || !design ? "common.save" : "designs.saveCopy")}
              </Button>
            </footer>
          )}
        </Form>
        <section aria-label={t("designs.preview")}>
          <span class="label">{t("designs.preview")}</span>
          {design && shown.markup === stored.value?.markup ? (
            <SavedFrame design={design} />
          ) : (
            canChat.value && <LiveFrame markup={shown.markup} />
          )}
          <p class="hint">{t("designs.previewHint")}</p>
        </section>
      </div>
    </Page>
  );
}
