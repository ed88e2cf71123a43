import { signal } from "@preact/signals";
import { api, uploadTo } from "../../api/http";

// Below what a reverse proxy commonly lets through.
const PIECE = 16 * 2 ** 20;

/** An upload goes on while other pages are shown. */
export const sending = signal<{ sent: number; total: number; stopped?: boolean } | null>(null);

const nameOf = (file: File) => file.webkitRelativePath || file.name;
const sizeOf = (files: File[]) => files.reduce((sum, file) => sum + file.size, 0);

export async function send(files: File[], projectId: string | null): Promise<void> {
  sending.value = { sent: 0, total: sizeOf(files) };
  let unfinished;
  try {
    const path = (unfinished = { import_id: (await api.post("/imports", { body: { path: null, projectId } })).id });
    // Only what can be imported leaves the browser.
    const { names } = await api.post("/imports/{import_id}/selection", { path, body: { names: files.map(nameOf) } });
    const wanted = new Set(names);
    files = files.filter((file) => wanted.has(nameOf(file)));
    sending.value = { ...sending.value, total: sizeOf(files) };
    for (const file of files) {
      for (let offset = 0; !offset || offset < file.size; offset += PIECE) {
        if (sending.value.stopped) return;
        const piece = new File([file.slice(offset, offset + PIECE)], "piece");
        await uploadTo("/imports/{import_id}/files", piece, path, { name: nameOf(file), offset });
        sending.value = { ...sending.value, sent: sending.value.sent + piece.size };
      }
    }
    await api.post("/imports/{import_id}/preview", { path });
    unfinished = undefined;
  } finally {
    // Half an upload may be what fills the disk. If this fails too, the daemon drops it after a day.
    if (unfinished) await api.delete("/imports/{import_id}", { path: unfinished }).catch(() => {});
    sending.value = null;
  }
}
