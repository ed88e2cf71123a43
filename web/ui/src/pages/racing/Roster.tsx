import { Plus, Swords, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/http";
import type { ModelRef, Schema } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Empty } from "../../components/Empty";
import { type Entries, Field, Form, SelectField } from "../../components/Form";
import { useAction } from "../../components/hooks";
import { ModelList } from "../../components/ModelPicker";
import { Popover } from "../../components/Popover";
import { t } from "../../i18n";
import { Section } from "../../shell/Page";
import { findModel, modelLabel } from "../../state/models";
import { confirmWith } from "../../state/toasts";
import { useRoster } from "./races";

const MOST = 5;
const keyOf = (model: ModelRef) => `${model.providerId}/${model.modelId}`;

export function Roster() {
  const { value, problem } = useRoster();
  return (
    <Section title={t("god.title")} hint={t("roster.hint")}>
      <ProblemNote problem={problem} />
      {value && <RosterForm stored={value} />}
    </Section>
  );
}

function RosterForm({ stored }: { stored: Schema["Roster"] }) {
  const [models, setModels] = useState(stored.models ?? []);
  const [first] = useState(stored);
  const { busy, problem, run } = useAction();
  const without = (model: ModelRef) => models.filter((one) => keyOf(one) !== keyOf(model));

  async function save({ text }: Entries) {
    const chair = models.find((one) => keyOf(one) === text("chair")) ?? null;
    const costCapUsd = text("cap") ? Number(text("cap")) : null;
    await api.put("/god-mode/roster", { body: { models, chair, costCapUsd, keepHours: Number(text("hours")) } });
    confirmWith(t("roster.saved"));
  }

  return (
    <Form class="card roster" onSubmit={(entries) => run(() => save(entries))}>
      {!models.length && <Empty icon={Swords} text={t("roster.empty")} />}
      <ul aria-label={t("roster.models")}>
        {models.map((model) => (
          <li key={keyOf(model)}>
            <span class="truncate">{modelLabel(model)}</span>
            {!findModel(model) && <Badge tone="warning">{t("roster.inactive")}</Badge>}
            <IconButton
              icon={X}
              label={t("roster.remove", { name: modelLabel(model) })}
              onClick={() => setModels(without(model))}
            />
          </li>
        ))}
      </ul>
      <div>
        <Popover
          trigger={(opens) => (
            <Button icon={Plus} aria-haspopup="listbox" disabled={models.length >= MOST} {...opens}>
              {t("roster.add")}
            </Button>
          )}
        >
          {(close) => (
            <ModelList
              label={t("roster.add")}
              value={null}
              close={close}
              onPick={(picked) => setModels([...without(picked), picked])}
            />
          )}
        </Popover>
      </div>
      <div class="roster-fields">
        <SelectField
          label={t("roster.chair")}
          name="chair"
          initial={first.chair && keyOf(first.chair)}
          options={[["", t("roster.none")], ...models.map((one): [string, string] => [keyOf(one), modelLabel(one)])]}
        />
        <Field
          label={t("roster.cap")}
          name="cap"
          type="number"
          min={0}
          step="any"
          placeholder={t("roster.none")}
          defaultValue={String(first.costCapUsd ?? "")}
        />
        <Field
          label={t("roster.hours")}
          name="hours"
          type="number"
          min={0}
          max={8760}
          required
          defaultValue={String(first.keepHours)}
        />
      </div>
      <p class="hint">{t("roster.chairHint")}</p>
      <ProblemNote problem={problem} />
      <footer>
        <Button type="submit" variant="primary" busy={busy}>
          {t("roster.save")}
        </Button>
      </footer>
    </Form>
  );
}
