import { useRef } from "preact/hooks";
import { api } from "../../api/http";
import type { Policy, Schema } from "../../api/types";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";

export type Action = Schema["CustomPattern"]["action"];
export type ChangePolicy = (change: (stored: Policy) => Partial<Policy>) => Promise<void>;

const ACTIONS: Action[] = ["off", "warn", "mask", "block"];
export const actionOptions = () => ACTIONS.map((action): [Action, string] => [action, t(`action.${action}`)]);

/** The policy is replaced as a whole, so each change waits for the last and builds on what is stored then. */
export function usePolicy() {
  const { value, problem, reload } = useLoaded(() => api.get("/privacy/policy"));
  const queue = useRef<Promise<unknown>>(Promise.resolve());

  const change: ChangePolicy = (changeOf) => {
    const done = queue.current.then(async () => {
      const stored = await api.get("/privacy/policy");
      await api.put("/privacy/policy", { body: { ...stored, ...changeOf(stored) } });
      await reload();
    });
    queue.current = done.catch(() => {});
    return done;
  };
  return { policy: value, problem, change };
}
