import { Tag, X } from "lucide-preact";
import { Button, IconButton } from "../../../components/Button";
import { Form } from "../../../components/Form";
import { t } from "../../../i18n";
import { type Framed, change } from "./change";
import { FieldPopover } from "./FieldPopover";

export function TagsField({ thread, conversation: { tags } }: Framed) {
  const edit = (edited: (tags: string[]) => string[]) => change(thread, (now) => ({ tags: edited(now.tags) }));
  return (
    <FieldPopover label={t("field.tags")} icon={Tag} shown={tags.join(", ")}>
      {() => (
        <>
          <Form
            onSubmit={(form) => {
              edit((old) => [...old, ...form.text("tag").split(",")]);
              form.reset();
            }}
          >
            <input
              class="input"
              name="tag"
              aria-label={t("field.newTag")}
              placeholder={t("field.newTag")}
              maxlength={100}
              autocomplete="off"
              required
            />
            <Button type="submit">{t("common.add")}</Button>
          </Form>
          <ul class="chips">
            {tags.map((tag) => (
              <li key={tag} class="chip">
                <span class="truncate">{tag}</span>
                <IconButton
                  class="small"
                  icon={X}
                  label={t("field.removeTag", { tag })}
                  onClick={() => edit((old) => old.filter((one) => one !== tag))}
                />
              </li>
            ))}
          </ul>
        </>
      )}
    </FieldPopover>
  );
}
