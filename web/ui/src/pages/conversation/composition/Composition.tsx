import { ChartPie } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../../api/http";
import type { Conversation, Schema } from "../../../api/types";
import { ProblemNote } from "../../../components/Callout";
import { Dialog } from "../../../components/Dialog";
import { Empty, Loading } from "../../../components/Empty";
import { Choice } from "../../../components/Form";
import { useLoaded } from "../../../components/hooks";
import { t } from "../../../i18n";
import { dateAndTime, number } from "../../../i18n/format";
import { modelLabel } from "../../../state/models";
import { FillLine, fillText } from "../frame/fill";
import { Part, SectionPart } from "./parts";

type Made = Schema["CompositionView"];

export function Composition({ conversation, onClose }: { conversation: Conversation; onClose: () => void }) {
  const path = { conversation_id: conversation.id };
  const load = () => api.get("/conversations/{conversation_id}/context", { path });
  const { value, problem } = useLoaded(load, [conversation.status, conversation.contextFill?.tokens]);
  return (
    <Dialog drawer title={t("composition.title")} onClose={onClose}>
      <ProblemNote problem={problem} />
      {!value && !problem && <Loading />}
      {value &&
        (value.composition ? (
          <Details made={value.composition} />
        ) : (
          <Empty icon={ChartPie} text={t("composition.empty")} />
        ))}
    </Dialog>
  );
}

function Details({ made }: { made: Made }) {
  const [form, setForm] = useState<"assembled" | "sent">("assembled");
  const model = modelLabel({ providerId: made.provider, modelId: made.model });
  const maskedResults = Object.entries(made.maskedResults).map(([tool, count]) => `${tool} (${count})`);
  return (
    <>
      <div class="composition-head">
        <strong>{fillText(made)}</strong>
        <FillLine fill={made} />
        <p class="hint">{t("composition.about", { model, time: dateAndTime(made.at) })}</p>
      </div>
      {made.sections.some((section) => section.sent) && (
        <Choice
          label={t("composition.form")}
          value={form}
          options={[
            ["assembled", t("composition.assembled")],
            ["sent", t("composition.sent")],
          ]}
          onChange={setForm}
        />
      )}
      {[...Map.groupBy(made.sections, (section) => section.zone)].map(([zone, sections]) => (
        <section key={zone} class="rail-group">
          <h2 class="caption">{t(`composition.${zone}`)}</h2>
          <div class="card parts">
            {sections.map((section) => (
              <SectionPart key={section.name} section={section} screening={made.screening} asSent={form === "sent"} />
            ))}
          </div>
        </section>
      ))}
      <section class="rail-group">
        <h2 class="caption">{t("composition.rest")}</h2>
        <div class="card parts">
          {made.tools.length > 0 && (
            <Part name={t("composition.tools", { count: made.tools.length })} tokens={made.toolTokens}>
              <pre>{made.tools.join(", ")}</pre>
            </Part>
          )}
          <Part name={t("composition.messages", { count: number(made.messages) })} tokens={made.messageTokens}>
            <p class="hint">{t("composition.messagesHint")}</p>
          </Part>
        </div>
      </section>
      <Delivery memory={made.memory} model={model} />
      {made.policyVersion && (
        <div>
          {maskedResults.length > 0 && (
            <p class="hint">{t("composition.maskedResults", { tools: maskedResults.join(", ") })}</p>
          )}
          <p class="hint">{t("composition.policy", { version: made.policyVersion })}</p>
        </div>
      )}
    </>
  );
}

function Delivery({ memory, model }: { memory: Made["memory"]; model: string }) {
  const values = {
    ...memory,
    model,
    window: number(memory.sizedFor ?? 0),
    tokens: number(memory.tokens),
    budget: number(memory.budget),
  };
  return (
    <section class="rail-group" aria-label={t("delivery.title")}>
      <h2 class="caption">{t("delivery.title")}</h2>
      <ul class="card delivery">
        <li>{t(memory.sizedFor ? "delivery.sized" : "delivery.unsized", values)}</li>
        <li>{t(`delivery.${memory.recall}`, values)}</li>
        <li>{t(memory.canDrill ? "delivery.drill" : "delivery.noDrill", values)}</li>
        {memory.throughCli && <li>{t("delivery.cli")}</li>}
      </ul>
    </section>
  );
}
