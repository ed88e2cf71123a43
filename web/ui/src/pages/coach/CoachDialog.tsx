import { ArrowUp, Cpu, FileText, Split, X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api/http";
import type { ModelRef, Schema } from "../../api/types";
import { Button, IconButton, Spinner } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { useLoaded } from "../../components/hooks";
import { Select } from "../../components/Select";
import { TextArea } from "../../components/TextArea";
import { t } from "../../i18n";
import { explainNotice } from "../../i18n/explain";
import { Markdown } from "../../markdown/Markdown";
import { directory, modelLabel } from "../../state/models";
import { AttachButton } from "../conversation/AttachButton";
import { QualityLine } from "./QualityLine";
import { type Round, useCoach } from "./useCoach";

type Family = Schema["CoachSetting"]["family"];

const TASKS = ["general", "coding", "research", "analysis", "writing", "agentic", "files"] as const;
const FAMILIES = { claude: "Claude", openai: "OpenAI", gemini: "Gemini", grok: "Grok", kimi: "Kimi" };

export interface CoachProps {
  /** A standing prompt. Without it, a message. */
  standing?: "agent" | "project";
  /** Who will read the prompt. */
  target: { model?: ModelRef | null; conversationId?: string };
  draft: string;
  onApply: (prompt: string, files: File[]) => void;
  onClose: () => void;
}

/** It holds no form, since it may stand within an editor's. */
export function CoachDialog({ standing, target, draft, onApply, onClose }: CoachProps) {
  const reader = { model: target.model ?? null, conversationId: target.conversationId ?? null };
  const setting = useLoaded(() => api.post("/prompt-enhancer/setting", { body: reader }), [directory.value]);
  const { rounds, busy, problem, run, ask } = useCoach();
  const [task, setTask] = useState<(typeof TASKS)[number]>("general");
  const [chosenFamily, setFamily] = useState<Family>();
  const [text, setText] = useState(draft);
  const [files, setFiles] = useState<File[]>([]);
  const [carries, setCarries] = useState(true);
  const [edited, setEdited] = useState<{ variant?: string; text: string } | null>(null);
  const subject = standing ?? task;
  const family = chosenFamily ?? setting.value?.family ?? null;
  const last = rounds.at(-1)?.answer;
  const suggested = last?.suggestions[0] ?? (last && { variant: undefined, text: last.content });
  const final = edited ?? suggested;

  function send(alternatives: boolean) {
    const said = text.trim() || (alternatives && last ? t("coach.askAlternatives") : "");
    if (!said || setting.problem) return;
    // The coach knows only what it wrote, not which version was picked or how it was changed.
    const asked = edited ? `${said}\n\n<prompt>\n${edited.text}\n</prompt>` : said;
    void run(async () => {
      await ask(asked, { ...reader, subject, family, alternatives }, files);
      setText("");
      setEdited(null);
    });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    send(false);
  }

  return (
    <Dialog title={t(standing ? "coach.title" : "enhancer.title")} wide onClose={onClose}>
      <div class="coach">
        <div class="coach-target">
          <p class="hint">{t(standing ? `coach.about.${standing}` : "coach.about.message")}</p>
          {family && (
            <Select
              label={t("coach.optimisedFor")}
              icon={Cpu}
              value={family}
              options={Object.entries({ ...FAMILIES, other: t("coach.otherFamily") }).map(([id, name]) => [
                id,
                t("coach.forFamily", { name }),
              ])}
              onChange={(chosen) => setFamily(chosen as Family)}
            />
          )}
        </div>
        <ProblemNote problem={setting.problem} tone="warning" />
        {!standing && (
          <div class="coach-chips" role="group" aria-label={t("coach.task")}>
            {TASKS.map((one) => (
              <Button class="small" aria-pressed={one === task} onClick={() => setTask(one)}>
                {t(`coachTask.${one}`)}
              </Button>
            ))}
          </div>
        )}
        {rounds.length > 0 && <Exchange rounds={rounds} />}
        {last && final && (
          <div class="coach-final">
            {last.suggestions.length > 1 && (
              <div class="coach-chips" role="group" aria-label={t("coach.variants")}>
                {last.suggestions.map((one) => (
                  <Button class="small" aria-pressed={one.variant === final.variant} onClick={() => setEdited(one)}>
                    {t(`coachVariant.${one.variant}`)}
                  </Button>
                ))}
              </div>
            )}
            <TextArea
              label={t("coach.final")}
              rows={6}
              value={final.text}
              onInput={(event) => setEdited({ ...final, text: event.currentTarget.value })}
            />
            <QualityLine text={final.text} subject={subject} />
          </div>
        )}
        <TextArea
          label={t(last ? "coach.refine" : "coach.draft")}
          placeholder={t(last ? "coach.refineExample" : "coach.draftExample")}
          rows={last ? 2 : 5}
          value={text}
          readOnly={busy}
          autofocus
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {!last && <QualityLine text={text} subject={subject} />}
        <Files files={files} onChange={setFiles} />
        <ProblemNote problem={problem} />
        <div class="coach-bar">
          <AttachButton onFiles={(more) => setFiles([...files, ...more])} />
          <p class="hint truncate" role="status">
            {busy && <Spinner />}
            {setting.value &&
              t(busy ? "coach.working" : "coach.by", { model: modelLabel(last?.model ?? setting.value.coach) })}
          </p>
          <Button icon={Split} disabled={!!setting.problem || !(last || text.trim())} onClick={() => send(true)}>
            {t("coach.alternatives")}
          </Button>
          <Button
            variant={last ? undefined : "primary"}
            icon={ArrowUp}
            disabled={!!setting.problem || !text.trim()}
            onClick={() => send(false)}
          >
            {t("coach.send")}
          </Button>
        </div>
        {final && (
          <footer>
            {!standing && files.length > 0 && (
              <label class="check">
                <input type="checkbox" checked={carries} onChange={() => setCarries(!carries)} />
                {t("coach.carry", { count: files.length })}
              </label>
            )}
            <Button
              variant="primary"
              disabled={!final.text.trim()}
              onClick={() => {
                onApply(final.text, carries ? files : []);
                onClose();
              }}
            >
              {t("coach.apply")}
            </Button>
          </footer>
        )}
      </div>
    </Dialog>
  );
}

function Exchange({ rounds }: { rounds: Round[] }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => ref.current?.scrollTo(0, ref.current.scrollHeight), [rounds]);
  return (
    <div ref={ref} class="coach-exchange" role="log" aria-label={t("coach.exchange")} tabindex={0}>
      {rounds.map(({ asked, answer }) => (
        <>
          <p class="coach-asked" dir="auto">
            {asked.split("\n\n<prompt>\n")[0]}
          </p>
          <Markdown text={answer.remarks} />
          {answer.notices.map((notice) => (
            <p class="note">{explainNotice(notice)}</p>
          ))}
        </>
      ))}
    </div>
  );
}

function Files({ files, onChange }: { files: File[]; onChange: (files: File[]) => void }) {
  if (!files.length) return null;
  return (
    <ul class="chips" aria-label={t("composer.attachments")}>
      {files.map(({ name }, index) => (
        <li class="chip">
          <FileText />
          <span class="truncate">{name}</span>
          <IconButton
            class="small"
            icon={X}
            label={t("composer.detach", { name })}
            onClick={() => onChange(files.toSpliced(index, 1))}
          />
        </li>
      ))}
    </ul>
  );
}
