import { FileText, Image, Paperclip } from "lucide-preact";
import { useComputed } from "@preact/signals";
import { api, attachmentAddress } from "../../../api/http";
import { ProblemNote } from "../../../components/Callout";
import { Empty } from "../../../components/Empty";
import { t } from "../../../i18n";
import { bytes, dateAndTime } from "../../../i18n/format";
import type { Framed } from "./change";
import { useRailData } from "./useRailData";

export function FilesTab({ thread }: Framed) {
  // A new file comes with a message.
  const inThread = useComputed(() =>
    thread.messages.value.flatMap(({ attachments }) => attachments.map(({ id }) => id)).join(),
  );
  const { value, problem } = useRailData(
    thread.id,
    () => api.get("/conversations/{conversation_id}/files", { path: { conversation_id: thread.id } }),
    [inThread.value],
  );
  const groups = Map.groupBy(value?.files ?? [], (file) => (file.produced ? "produced" : "attached"));
  return (
    <div class="rail-stack">
      <ProblemNote problem={problem ?? null} />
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
