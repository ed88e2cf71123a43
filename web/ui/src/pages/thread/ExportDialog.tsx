import { FileBraces, FileText } from "lucide-preact";
import { exportAddress } from "../../api/http";
import { Dialog } from "../../components/Dialog";
import { t } from "../../i18n";

const FORMATS = [
  ["markdown", "Markdown", FileText],
  ["json", "JSON", FileBraces],
] as const;

export function ExportDialog({ conversationId, onClose }: { conversationId: string; onClose: () => void }) {
  return (
    <Dialog title={t("export.action")} onClose={onClose}>
      <div class="export-formats">
        {FORMATS.map(([format, name, Icon]) => (
          <a key={format} href={exportAddress(conversationId, format)} download>
            <Icon />
            <span>
              {name}
              <span class="hint">{t(`export.${format}`)}</span>
            </span>
          </a>
        ))}
        <p class="hint">{t("export.limits")}</p>
      </div>
    </Dialog>
  );
}
