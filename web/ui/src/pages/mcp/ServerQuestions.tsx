import { MessageCircleQuestion } from "lucide-preact";
import { api } from "../../api/http";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { Form } from "../../components/Form";
import { useAction, useLoaded } from "../../components/hooks";
import { t } from "../../i18n";
import { legible } from "../tools/legible";
import { answerIn, QuestionField } from "./QuestionField";

/** What MCP servers are waiting to hear. `revision` grows whenever a question is asked or closed. */
export function ServerQuestions({ conversationId, revision }: { conversationId: string; revision: number }) {
  const path = { conversation_id: conversationId };
  const load = () => api.get("/conversations/{conversation_id}/questions", { path });
  const { value, problem, reload } = useLoaded(load, [revision]);
  const answer = (question_id: string, body: Schema["McpAnswer"]) =>
    api
      .post("/conversations/{conversation_id}/questions/{question_id}", { path: { ...path, question_id }, body })
      .then(reload);
  return (
    <>
      <ProblemNote problem={problem} action={<Button onClick={reload}>{t("common.retry")}</Button>} />
      {value?.questions.map((question) => (
        <QuestionCard key={question.id} question={question} onAnswer={(body) => answer(question.id, body)} />
      ))}
    </>
  );
}

interface CardProps {
  question: Schema["McpQuestion"];
  onAnswer: (answer: Schema["McpAnswer"]) => Promise<void>;
}

function QuestionCard({ question: { server, message, fields }, onAnswer }: CardProps) {
  const { busy, problem, run } = useAction();
  const title = t("mcpQuestion.title", { server });
  const refused = fields.find(({ name }) => problem?.values.field === `content.${name}`);
  return (
    <section class="card approval server-question" aria-label={title}>
      <header>
        <MessageCircleQuestion />
        <div>
          <h2>{title}</h2>
          <p class="server-text">{legible(message)}</p>
        </div>
      </header>
      <Form
        onSubmit={(form) => {
          const content = Object.fromEntries(fields.map((field) => [field.name, answerIn(form, field)]));
          void run(() => onAnswer({ action: "accept", content }));
        }}
      >
        {fields.map((field) => (
          <QuestionField key={field.name} field={field} />
        ))}
        <p class="hint">{t("mcpQuestion.hint", { server })}</p>
        {refused ? (
          <Callout tone="danger">{t("mcpQuestion.refused", refused)}</Callout>
        ) : (
          <ProblemNote problem={problem} />
        )}
        <footer>
          <Button type="submit" variant="primary" busy={busy}>
            {t("mcpQuestion.send")}
          </Button>
          <Button onClick={() => run(() => onAnswer({ action: "decline", content: {} }))}>
            {t("mcpQuestion.decline")}
          </Button>
          <Button variant="ghost" onClick={() => run(() => onAnswer({ action: "cancel", content: {} }))}>
            {t("common.cancel")}
          </Button>
        </footer>
      </Form>
    </section>
  );
}
