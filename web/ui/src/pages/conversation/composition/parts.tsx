import type { ComponentChildren } from "preact";
import type { Schema } from "../../../api/types";
import { Badge } from "../../../components/Badge";
import { Disclosure } from "../../../components/Disclosure";
import { t } from "../../../i18n";
import { named, privacyTypeName } from "../../../i18n/explain";
import { number } from "../../../i18n/format";

interface PartProps {
  name: string;
  tokens: number;
  badges?: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}

export function Part({ name, tokens, badges, open, children }: PartProps) {
  const summary = (
    <>
      <span class="part-name">
        <strong>{name}</strong>
        {badges}
      </span>
      <span class="hint part-size">{t("composition.tokens", { count: number(tokens) })}</span>
    </>
  );
  return (
    <Disclosure class="part" open={open} summary={summary}>
      <div class="part-body">{children}</div>
    </Disclosure>
  );
}

interface SectionProps {
  section: Schema["SectionView"];
  screening: Schema["CompositionView"]["screening"];
  asSent: boolean;
}

export function SectionPart({ section, screening, asSent }: SectionProps) {
  const { name, tokens, cutFrom, assembled, sent, masked } = section;
  const count = Object.values(masked).reduce((sum, one) => sum + one, 0);
  const types = Object.keys(masked).map(privacyTypeName).join(", ");
  const badges = (
    <>
      {!!cutFrom && <Badge tone="warning">{t("composition.cut", { count: number(cutFrom) })}</Badge>}
      {count > 0 && <Badge tone="accent">{t("composition.masked", { count, types })}</Badge>}
      {!count && screening && assembled !== null && <span class="hint">{t(`composition.${screening}`)}</span>}
    </>
  );
  return (
    <Part name={named("section", name)} tokens={tokens} badges={badges} open={count > 0}>
      {!!cutFrom && <p class="hint">{t("composition.cutHint")}</p>}
      {section.generated && <p class="hint">{t("composition.generated")}</p>}
      {assembled === null ? (
        <p class="hint">{t("composition.hidden")}</p>
      ) : (
        <pre dir="auto" tabindex={0}>
          {(asSent && sent) || assembled}
        </pre>
      )}
    </Part>
  );
}
