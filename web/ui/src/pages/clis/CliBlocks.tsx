import type { Provider } from "../../api/types";
import { Isolation } from "./Isolation";
import { Runtime } from "./Runtime";
import { Sandbox } from "./Sandbox";
import { SignIn } from "./SignIn";
import type { Standing } from "./standing";

/** What a CLI's panel has that no other provider's has. */
export function CliBlocks({ provider, standing }: { provider: Provider; standing: Standing }) {
  return (
    <>
      <Runtime standing={standing} />
      {standing.runtime.available && (
        <>
          <SignIn standing={standing} />
          <Isolation standing={standing} />
        </>
      )}
      {provider.fileSandbox && <Sandbox {...provider.fileSandbox} />}
    </>
  );
}
