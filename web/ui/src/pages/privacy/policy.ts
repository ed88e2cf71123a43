import { api } from "../../api/http";
import { oneAtATime } from "../../api/order";
import type { Policy, Schema } from "../../api/types";
import { useLoaded } from "../../components/hooks";
import { t } from "../../i18n";

export type Action = Schema["CustomPattern"]["action"];
export type ChangePolicy = (change: (stored: Policy) => Partial<Policy>) => Promise<void>;

const ACTIONS: Action[] = ["off", "warn", "mask", "block"];
export const actionOptions = () => ACTIONS.map((action): [Action, string] => [action, t(`action.${action}`)]);

const inTurn = oneAtATime();

/** The policy is replaced as a whole, so each change waits for the last and builds on what is stored then. */
export function usePolicy() {
  const { value, problem, reload } = useLoaded(() => api.get("/privacy/policy"));
  const change: ChangePolicy = (changeOf) =>
    inTurn(async () => {
      const stored = await api.get("/privacy/policy");
      await api.put("/privacy/policy", { body: { ...stored, ...changeOf(stored) } });
      await reload();
    });
  return { policy: value, problem, change };
}
