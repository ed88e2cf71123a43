import { useState } from "preact/hooks";
import { t } from "../i18n";
import { Button } from "./Button";
import { ProblemNote } from "./Callout";
import { useAction } from "./hooks";

/** A log, read from its newest page back. `more` stands below its entries. */
export function useOlder<Entry extends { id: string }>(
  newest: Entry[],
  pageSize: number,
  load: (before?: string) => Promise<Entry[]>,
) {
  const [older, setOlder] = useState<Entry[][]>([]);
  const { busy, problem, run } = useAction();
  const entries = [newest, ...older].flat();
  const more = (
    <>
      <ProblemNote problem={problem} />
      {(older.at(-1) ?? newest).length === pageSize && (
        <Button
          variant="ghost"
          busy={busy}
          onClick={() => run(async () => setOlder([...older, await load(entries.at(-1)?.id)]))}
        >
          {t("list.more")}
        </Button>
      )}
    </>
  );
  return { entries, more };
}
