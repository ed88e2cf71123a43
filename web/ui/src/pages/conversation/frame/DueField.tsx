import { Calendar } from "lucide-preact";
import { Button } from "../../../components/Button";
import { Form } from "../../../components/Form";
import { t } from "../../../i18n";
import { localDay, shortDay } from "../../../i18n/format";
import { change, type Framed } from "./change";
import { FieldPopover } from "./FieldPopover";

const SOON = [
  ["field.dueToday", 0],
  ["field.dueTomorrow", 1],
  ["field.dueWeek", 7],
] as const;

export function DueField({ thread, conversation: { dueDate } }: Framed) {
  return (
    <FieldPopover
      label={t("field.due")}
      icon={Calendar}
      class={dueDate && dueDate < localDay() ? "is-danger" : ""}
      shown={dueDate ? shortDay(dueDate) : ""}
    >
      {(close) => {
        const set = (dueDate: string | null) => {
          close();
          change(thread, { dueDate });
        };
        return (
          <>
            <Form onSubmit={(form) => set(form.text("due") || null)}>
              <input
                class="input"
                type="date"
                name="due"
                aria-label={t("field.due")}
                defaultValue={dueDate ?? ""}
                max="9999-12-31"
              />
              <Button type="submit">{t("common.save")}</Button>
            </Form>
            {SOON.map(([name, days]) => (
              <button key={name} type="button" class="option" onClick={() => set(localDay(days))}>
                {t(name)}
              </button>
            ))}
            {dueDate && (
              <button type="button" class="option" onClick={() => set(null)}>
                {t("field.dueClear")}
              </button>
            )}
          </>
        );
      }}
    </FieldPopover>
  );
}
