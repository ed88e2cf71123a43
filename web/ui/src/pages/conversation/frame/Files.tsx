import { useComputed } from "@preact/signals";
import { FileText, Image, Paperclip } from "lucide-preact";
import { api, attachmentAddress } from "../../../api/http";
import { useRevision } from "../../../api/useRevision";
import { ProblemNote } from "../../../components/Callout";
import { Empty } from "../../../components/Empty";
import { useLoaded } from "../../../components/hooks";
import { t } from "../../../i18n";
import { bytes, dateAndTime } from "../../../i18n/format";
import type { Framed } from "./change";

export function FilesTab({ thread }: Framed) {
  // A new file comes with a message.
  const inThread = useComputed(() =>
    thread.messages.value.flatMap(({ attachments }) => attachments.map(({ id }) => id)).join(),
  );
  const { value, problem } = useLoaded(
    () => api.get("/conversations/{conversation_id}/files", { path: { conversation_id: thread.id } }),
    [inThread.value, useRevision("rail", thread.id)],
  );
  const groups = Map.groupBy(value?.files ?? [], (file) => (file.produced ? "produced" : "attached"));
  return (
    <div class="rail-stack">
      <ProblemNote problem={problem} />
      {[...groups].map(([origin, files]) => (
        <section key={origin} class="rail-group" aria-label={t(`railFiles.${origin}`)}>
          <h2 class="caption">{t(`railFiles.${origin}`)}</h2>
          <ul>
            {files.map(({ id, name, mediaType, size, createdAt }) => (
              <li key={id} class="rail-row">
                {mediaType.startsWith("image/") ? <Image /> : <FileText />}
                <div>
                  <a class="plain" href={attachmentAddress(thread.id, id)} download={name}>
                    {name}
                  </a>
                  <p class="hint">
                    {bytes(size)}
                    {createdAt && ` · ${dateAndTime(createdAt)}`}
                  </p>
                </div>
              </li>
            ))}
          </ul>
        </section>
      ))}
      {value && !groups.size && <Empty icon={Paperclip} text={t("railFiles.empty")} />}
    </div>
  );
}
