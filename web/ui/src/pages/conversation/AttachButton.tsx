import { Paperclip } from "lucide-preact";
import { IconButton } from "../../components/Button";
import { FileChooser } from "../../components/FileChooser";
import { t } from "../../i18n";

export function AttachButton({ onFiles }: { onFiles: (files: File[]) => void }) {
  return (
    <FileChooser onFiles={onFiles}>
      {(open) => <IconButton icon={Paperclip} label={t("composer.attach")} onClick={open} />}
    </FileChooser>
  );
}
