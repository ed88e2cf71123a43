import { useState } from "preact/hooks";
import type { Model, Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Choice, Field, Form } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";

type Patch = Schema["ModelPatch"];

const UNCORRECTED: Patch = { supportsTools: null, supportsImages: null, contextWindow: null };

interface Props {
  model: Model;
  onSave: (patch: Patch) => Promise<void>;
  onClose: () => void;
}

export function ModelCorrections({ model, onSave, onClose }: Props) {
  // Only what was touched becomes a correction, so the rest keeps following the provider.
  const [patch, setPatch] = useState<Patch>({});
  const { busy, problem, run } = useAction();
  const save = (changes: Patch) => run(() => onSave(changes), onClose);

  function ability(name: "supportsTools" | "supportsImages", label: string) {
    const value = patch[name] ?? model[name];
    return (
      <div class="title-line">
        <strong>{label}</strong>
        {value === null && <span class="hint">{t("model.unknown")}</span>}
        <span class="spacer" />
        <Choice
          label={label}
          value={String(value)}
          options={[
            ["true", t("common.yes")],
            ["false", t("common.no")],
          ]}
          onChange={(chosen) => setPatch({ ...patch, [name]: chosen === "true" })}
        />
      </div>
    );
  }

  return (
    <Dialog title={t("model.correct", { name: model.name })} onClose={onClose}>
      <Form onSubmit={() => save(patch)}>
        <p class="hint">{t("model.correctHint")}</p>
        {ability("supportsTools", t("model.tools"))}
        {ability("supportsImages", t("model.vision"))}
        <Field
          label={t("model.window")}
          type="number"
          placeholder={t("model.unknown")}
          defaultValue={String(model.contextWindow ?? "")}
          onInput={({ currentTarget: { value } }) =>
            setPatch({ ...patch, contextWindow: value ? Number(value) : null })
          }
        />
        <ProblemNote problem={problem} />
        <footer>
          <Button variant="ghost" onClick={() => save(UNCORRECTED)}>
            {t("model.uncorrect")}
          </Button>
          <Button type="submit" variant="primary" busy={busy}>
            {t("common.save")}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
