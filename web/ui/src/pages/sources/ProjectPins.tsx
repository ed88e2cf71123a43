import { ProblemNote } from "../../components/Callout";
import type { Entries } from "../../components/Form";
import { t } from "../../i18n";
import { useDesigns } from "../designs/useDesigns";
import { nameOf, useSources } from "./useSources";

interface Pins {
  sourceIds: readonly string[];
  designIds: readonly string[];
}

/** For a project's form. A list that was not shown is left as it is. */
export function pinsIn(form: Entries) {
  const ticked = (name: keyof Pins) => (form.all(name).length ? form.all(name).filter(Boolean) : undefined);
  return { sourceIds: ticked("sourceIds"), designIds: ticked("designIds") };
}

export function ProjectPins({ of }: { of?: Pins }) {
  const { sources, problem } = useSources();
  const { designs } = useDesigns();
  const named = sources?.map((source) => ({ id: source.id, name: nameOf(source) }));
  return (
    <>
      <ProblemNote problem={problem} />
      <Ticks name="sourceIds" label={t("sources.tab")} hint={t("sources.projectHint")} options={named} of={of} />
      <Ticks name="designIds" label={t("designs.title")} hint={t("designs.projectHint")} options={designs} of={of} />
    </>
  );
}

interface TicksProps {
  name: keyof Pins;
  label: string;
  hint: string;
  options?: { id: string; name: string }[];
  of?: Pins;
}

function Ticks({ name, label, hint, options, of }: TicksProps) {
  if (!options?.length) return null;
  return (
    <fieldset class="field project-pins">
      <legend class="label">{label}</legend>
      <p class="hint">{hint}</p>
      <input type="hidden" name={name} value="" />
      <div>
        {options.map((option) => (
          <label key={option.id} class="check">
            <input type="checkbox" name={name} value={option.id} defaultChecked={of?.[name].includes(option.id)} />
            <span class="truncate">{option.name}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
