import { Folder as FolderIcon, Plus, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Folder } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { Field } from "../../components/Form";
import { MoveButtons } from "../../components/MoveButtons";
import { t } from "../../i18n";

const BLANK: Folder = { name: "", path: "" };

/** A list being edited. Its `result` includes a path that was typed and not yet added. */
export function useFolders(stored: Folder[]) {
  const [listed, setListed] = useState(stored);
  const [typed, setTyped] = useState(BLANK);
  return { listed, setListed, typed, setTyped, result: typed.path.trim() ? [...listed, typed] : listed };
}

interface Props {
  state: Omit<ReturnType<typeof useFolders>, "setListed"> & { setListed: (folders: Folder[]) => void };
  /** Grants have neither names nor an order. */
  pathsOnly?: boolean;
  autofocus?: boolean;
  /** Shown in place of an empty list. */
  children: ComponentChildren;
}

export function FolderList({
  state: { listed, setListed, typed, setTyped, result },
  pathsOnly,
  autofocus,
  children,
}: Props) {
  const adder = useRef<HTMLDivElement>(null);
  const focusPath = () => adder.current?.querySelector("input")?.focus();

  function add() {
    setListed(result);
    setTyped(BLANK);
    focusPath();
  }

  function remove(index: number) {
    setListed(listed.toSpliced(index, 1));
    focusPath();
  }

  function addOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || !typed.path.trim()) return;
    event.preventDefault();
    add();
  }

  return (
    <>
      <ul class="card rows folders" aria-label={t("context.folders")}>
        {listed.map((folder, index) => {
          const name = folder.name || folder.path.split("/").findLast(Boolean) || folder.path;
          return (
            <li key={folder} class="row">
              <div>
                <div class="title-line">
                  <FolderIcon />
                  <strong class="truncate">{name}</strong>
                  {!index && !pathsOnly && <Badge tone="accent">{t("folders.primary")}</Badge>}
                </div>
                <code class="hint">{folder.path}</code>
              </div>
              {!pathsOnly && listed.length > 1 && (
                <MoveButtons name={name} items={listed} index={index} onChange={setListed} />
              )}
              <IconButton icon={X} label={t("folders.remove", { name })} onClick={() => remove(index)} />
            </li>
          );
        })}
        {!listed.length && <li class="row">{children}</li>}
      </ul>
      <div ref={adder} class="folder-adder">
        <Field
          label={t("folders.path")}
          class="input mono"
          placeholder="~/code/shop"
          value={typed.path}
          onInput={(event) => setTyped({ ...typed, path: event.currentTarget.value })}
          onKeyDown={addOnEnter}
          autocomplete="off"
          autocapitalize="off"
          autofocus={autofocus}
        />
        {!pathsOnly && (
          <Field
            label={t("folders.name")}
            placeholder={t("folders.optional")}
            value={typed.name}
            maxlength={200}
            onInput={(event) => setTyped({ ...typed, name: event.currentTarget.value })}
            onKeyDown={addOnEnter}
            autocomplete="off"
          />
        )}
        <Button icon={Plus} disabled={!typed.path.trim()} onClick={add}>
          {t("common.add")}
        </Button>
      </div>
    </>
  );
}
