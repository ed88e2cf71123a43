// Whether a CLI is installed, signed in and isolated.
import { api } from "../../api/http";
import type { Provider, Schema } from "../../api/types";
import { useLoaded } from "../../components/hooks";
import { directory } from "../../state/models";

export type Standing = Schema["IsolationView"];

export function standingOf(id: string): Promise<Standing> {
  return api.get("/model/providers/{provider_id}/isolation", { path: { provider_id: id } });
}

/** Null for a provider that is no CLI. The daemon announces each change as one of the directory. */
export function useStanding(provider: Pick<Provider, "id" | "kind"> | undefined) {
  return useLoaded(
    async () => (provider?.kind === "cli" ? standingOf(provider.id) : null),
    [provider?.id, directory.value],
  );
}

export const canStart = ({ runtime, signedIn }: Standing) => runtime.available && !!signedIn;

export const installCommand = (standing: Standing) => `npm install -g ${standing.package}`;
