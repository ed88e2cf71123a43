import { signal } from "@preact/signals";
import { Maximize2, Minimize2, Minus, SquareTerminal, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import { Badge } from "../../components/Badge";
import { Button, IconButton, Spinner } from "../../components/Button";
import { Callout, ProblemNote } from "../../components/Callout";
import { t } from "../../i18n";
import { isAdmin } from "../../state/session";
import { report } from "../../state/toasts";
import { Command } from "../clis/Command";
import type { Framed } from "../conversation/frame/change";
import { isNarrow, railIsDocked } from "../conversation/frame/layout";
import { drawerIsOpen, setRailShown } from "../conversation/frame/railState";
import { connect, type Ending, type State } from "./connection";

// By conversation. Only a click starts OpenCode: coming back to a page shows one that runs, and starts none.
const wishes = signal<Record<string, "start" | "show" | "hide">>({});
const wish = (id: string, what: "start" | "show" | "hide") => void (wishes.value = { ...wishes.value, [id]: what });
const isWanted = (id: string) => (wishes.value[id] ?? "hide") !== "hide";
const at = (id: string) => ({ path: { conversation_id: id } });

export function TerminalButton({ conversation: { id } }: Framed) {
  useEffect(() => {
    if (!isAdmin.value || id in wishes.value) return;
    // If this fails, so does the rest of the page, and that is shown.
    api.get("/conversations/{conversation_id}/terminal", at(id)).then(
      ({ isRunning }) => isRunning && !(id in wishes.value) && wish(id, "show"),
      () => {},
    );
  }, [id]);
  if (!isAdmin.value) return null;
  const isShown = isWanted(id) && (isNarrow.value ? drawerIsOpen.value : railIsDocked.value);

  function toggle() {
    wish(id, isShown ? "hide" : "start");
    if (!isShown) setRailShown(true);
  }
  return <IconButton icon={SquareTerminal} label={t("terminal.title")} aria-expanded={isShown} onClick={toggle} />;
}

export function TerminalPanel({ conversation: { id } }: Framed) {
  const [attempt, setAttempt] = useState(0);

  function restart() {
    wish(id, "start");
    setAttempt(attempt + 1);
  }
  return isAdmin.value && isWanted(id) ? <Session key={`${id} ${attempt}`} id={id} onRestart={restart} /> : null;
}

function Session({ id, onRestart }: { id: string; onRestart: () => void }) {
  const panel = useRef<HTMLElement>(null);
  const place = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<State>("starting");
  const [isSandboxed, setSandboxed] = useState(true);
  const [isLarge, setLarge] = useState(false);

  useEffect(() => {
    const starts = wishes.value[id] === "start";
    const undo: (() => void)[] = [];
    let isGone = false;
    wish(id, "show");

    async function begin() {
      const { openScreen } = await import("./screen").catch(() => Promise.reject(new Problem("asset_not_found")));
      if (isGone || !place.current) return;
      const leave = () => panel.current?.querySelector("button")?.focus();
      const { screen, close } = openScreen(place.current, t("terminal.input"), leave);
      undo.push(close);
      const route = "/conversations/{conversation_id}/terminal";
      const body = { columns: screen.cols, rows: Math.max(2, screen.rows) };
      const view = await (starts ? api.post(route, { ...at(id), body }) : api.get(route, at(id)));
      if (isGone) return;
      setSandboxed(view.isSandboxed || !view.isRunning);
      undo.unshift(connect(id, screen, setState));
      if (starts) screen.focus();
    }
    begin().catch((error) => setState(Problem.from(error)));
    return () => {
      isGone = true;
      for (const step of undo) step();
    };
  }, []);

  const end = () =>
    api.delete("/conversations/{conversation_id}/terminal", at(id)).then(() => wish(id, "hide"), report);
  const again = (
    <Button onClick={onRestart}>{t(state instanceof Problem ? "common.retry" : "terminal.restart")}</Button>
  );
  return (
    <section ref={panel} class={isLarge ? "terminal-panel large" : "terminal-panel"} aria-label={t("terminal.title")}>
      <header>
        <h2 class="truncate">{t("terminal.title")}</h2>
        <span role="status">
          {(state === "starting" || state === "reconnecting") && (
            <Badge>
              <Spinner /> {t(`terminal.${state}`)}
            </Badge>
          )}
        </span>
        <IconButton icon={Minus} label={t("terminal.hide")} onClick={() => wish(id, "hide")} />
        <IconButton
          icon={isLarge ? Minimize2 : Maximize2}
          label={t(isLarge ? "terminal.shrink" : "terminal.enlarge")}
          onClick={() => setLarge(!isLarge)}
        />
        <IconButton icon={X} label={t("terminal.end")} onClick={end} />
      </header>
      {state instanceof Problem ? (
        <div class="terminal-note">
          <ProblemNote problem={state} action={again} />
          {state.code === "cli_not_installed" && (
            <>
              <p class="hint">{t("cli.installText", { variable: "EYAS_OPENCODE_BIN" })}</p>
              <Command text="npm install -g opencode-ai" />
            </>
          )}
        </div>
      ) : (
        <>
          <div class="terminal-screen">
            <div ref={place} />
          </div>
          <div class="terminal-note">
            {typeof state === "object" && <Callout action={again}>{told(state)}</Callout>}
            {!isSandboxed && <Callout tone="warning">{t("terminal.noSandbox")}</Callout>}
            <p class="hint">{t("terminal.outside")}</p>
          </div>
        </>
      )}
    </section>
  );
}

function told({ reason, status }: Ending): string {
  return status && reason === "exited" ? t("terminal.failed", { status }) : t(`terminal.ended.${reason}`);
}
