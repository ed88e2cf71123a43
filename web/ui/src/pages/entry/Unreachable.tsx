import { useEffect } from "preact/hooks";
import type { Problem } from "../../api/problem";
import { Button } from "../../components/Button";
import { ProblemNote } from "../../components/Callout";
import { useAction } from "../../components/hooks";
import { t } from "../../i18n";
import { loadSession } from "../../state/session";
import { Entry } from "./Entry";

const RETRY_EVERY = 5_000;

export function Unreachable({ problem }: { problem: Problem }) {
  const { busy, run } = useAction();
  useEffect(() => {
    const timer = setInterval(() => run(loadSession), RETRY_EVERY);
    return () => clearInterval(timer);
  }, []);
  return (
    <Entry title={t("unreachable.title")}>
      <ProblemNote problem={problem} />
      <Button variant="primary" busy={busy} onClick={() => run(loadSession)}>
        {t("common.retry")}
      </Button>
    </Entry>
  );
}
