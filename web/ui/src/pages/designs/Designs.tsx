import { Plus, Shapes, Trash, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, uploadTo } from "../../api/http";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { DeleteDialog } from "../../components/Dialog";
import { EmptyCard, Loading } from "../../components/Empty";
import { FileChooser } from "../../components/FileChooser";
import { useAction } from "../../components/hooks";
import { Link } from "../../components/Link";
import { t } from "../../i18n";
import { bytes, date } from "../../i18n/format";
import { Column, Page, Section } from "../../shell/Page";
import { navigate } from "../../state/router";
import { canChat } from "../../state/session";
import { DesignEditor, NEW } from "./DesignEditor";
import { SavedFrame } from "./Frames";
import { type Design, useDesigns } from "./useDesigns";

export function Designs({ at }: { at?: string }) {
  return at ? <DesignEditor key={at} id={at} /> : <Gallery />;
}

function Gallery() {
  const { designs, problem, reload } = useDesigns();
  const [deleting, setDeleting] = useState<Design | null>(null);
  const uploading = useAction();

  async function upload(files: File[]) {
    for (const file of files) await uploadTo("/designs/upload", file).then(reload);
  }
  const actions = canChat.value && (
    <div class="design-actions">
      <FileChooser accept=".html,.htm,.svg" onFiles={(files) => uploading.run(() => upload(files))}>
        {(open) => (
          <Button icon={Upload} busy={uploading.busy} onClick={open}>
            {t("designs.upload")}
          </Button>
        )}
      </FileChooser>
      <Button icon={Plus} onClick={() => navigate(`/design/${NEW}`)}>
        {t("designs.add")}
      </Button>
    </div>
  );
  return (
    <Page title={t("designs.title")}>
      <Column wide>
        <Section title={t("designs.canvases")} hint={t("designs.hint")} actions={actions}>
          <ProblemNote problem={problem ?? uploading.problem} />
          {!designs && !problem && <Loading />}
          {designs?.length === 0 && (
            <EmptyCard icon={Shapes} text={t(canChat.value ? "designs.empty" : "designs.none")} />
          )}
          <ul class="design-gallery">
            {designs?.map((design) => (
              <li key={design.id} class="card">
                <div class={`design-thumbnail ${design.kind}`} inert>
                  <SavedFrame design={design} />
                </div>
                <div class="row">
                  <div>
                    <Link class="plain" href={`/design/${design.id}`}>
                      <strong class="truncate">{design.name}</strong>
                    </Link>
                    <p class="hint truncate">
                      {design.kind.toUpperCase()} · {bytes(design.size)} ·{" "}
                      {design.isOwn ? date(design.updatedAt) : t("designs.shared")}
                    </p>
                  </div>
                  {design.isOwn && canChat.value && (
                    <IconButton
                      icon={Trash}
                      label={t("common.deleteNamed", design)}
                      onClick={() => setDeleting(design)}
                    />
                  )}
                </div>
              </li>
            ))}
          </ul>
        </Section>
      </Column>
      {deleting && (
        <DeleteDialog
          name={deleting.name}
          text={t("designs.deleteText")}
          onSubmit={() => api.delete("/designs/{design_id}", { path: { design_id: deleting.id } }).then(reload)}
          onClose={() => setDeleting(null)}
        />
      )}
    </Page>
  );
}
