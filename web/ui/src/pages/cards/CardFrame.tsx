import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { api } from "../../api/http";
import { Badge, type Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { useAction } from "../../components/hooks";
import { canChat } from "../../state/session";
import type { Thread } from "../../state/thread";
import { focusComposer } from "../conversation/focus";

export interface Placed {
  thread: Thread;
  turnId: string;
  /** It has no answer, and no later message has taken its place. */
  isOpen: boolean;
}

interface Props extends Placed {
  icon: LucideIcon;
  title: string;
  /** The first is the main one. */
  choices: [answer: string, label: string][];
  /** Follows the main choice. */
  beside?: ComponentChildren;
  hint?: string;
  /** Once it is closed. */
  outcome: [label: string, tone: Tone];
  children: ComponentChildren;
}

/** What every card has: a title, its buttons while it is open, and then what became of it. */
export function CardFrame(props: Props) {
  const { thread, turnId, isOpen, icon: Icon, title, choices, beside, hint, outcome, children } = props;
  const { busy, problem, run } = useAction();

  async function choose(answer: string) {
    const path = { conversation_id: thread.id, turn_id: turnId };
    try {
      await api.post("/conversations/{conversation_id}/cards/{turn_id}", { path, body: { answer } });
    } finally {
      await thread.reload();
    }
    focusComposer();
  }

  return (
    <section class={isOpen ? "card turn-card open" : "card turn-card"} aria-label={title}>
      <header>
        <Icon />
        <h2>{title}</h2>
        {!isOpen && <Badge tone={outcome[1]}>{outcome[0]}</Badge>}
      </header>
      {children}
      <ProblemNote problem={problem} />
      {isOpen && canChat.value && (
        <footer aria-busy={busy}>
          {choices
            .map(([answer, label], index) => (
              <Button key={answer} variant={index ? undefined : "primary"} onClick={() => run(() => choose(answer))}>
                {label}
              </Button>
            ))
            .toSpliced(1, 0, <>{beside}</>)}
          {hint && <p class="hint">{hint}</p>}
        </footer>
      )}
    </section>
  );
}
