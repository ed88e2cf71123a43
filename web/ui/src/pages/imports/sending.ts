import { signal } from "@preact/signals";
import { api, uploadTo } from "../../api/http";

// Below what a reverse proxy commonly lets through.
const PIECE = 16 * 2 ** 20;

/** An upload goes on while other pages are shown. */
export const sending = signal<{ sent: number; total: number; stopped?: boolean } | null>(null);

export async function send(files: File[], projectId: string | null): Promise<void> {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  sending.value = { sent: 0, total };
  try {
    const path = { import_id: (await api.post("/imports", { body: { path: null, projectId } })).id };
    for (const file of files) {
      const name = file.webkitRelativePath || file.name;
      for (let offset = 0; !offset || offset < file.size; offset += PIECE) {
        if (sending.value.stopped) return void (await api.delete("/imports/{import_id}", { path }));
        const piece = new File([file.slice(offset, offset + PIECE)], "piece");
        await uploadTo("/imports/{import_id}/files", piece, path, { name, offset });
        sending.value = { ...sending.value, sent: sending.value.sent + piece.size };
      }
    }
    await api.post("/imports/{import_id}/preview", { path });
  } finally {
    sending.value = null;
  }
}
