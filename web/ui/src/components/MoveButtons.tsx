import { ArrowDown, ArrowUp } from "lucide-preact";
import { t } from "../i18n";
import { IconButton } from "./Button";

interface Props<Item> {
  name: string;
  items: Item[];
  index: number;
  onChange: (items: Item[]) => void;
}

/** Move one of a list's items up or down. */
export function MoveButtons<Item>({ name, items, index, onChange }: Props<Item>) {
  const moveTo = (place: number) => () => onChange(items.toSpliced(index, 1).toSpliced(place, 0, items[index]!));
  const isLast = index === items.length - 1;
  return (
    <>
      <IconButton icon={ArrowUp} label={t("folders.up", { name })} disabled={!index} onClick={moveTo(index - 1)} />
      <IconButton icon={ArrowDown} label={t("folders.down", { name })} disabled={isLast} onClick={moveTo(index + 1)} />
    </>
  );
}
