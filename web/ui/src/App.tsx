import { useLayoutEffect } from "preact/hooks";
import { Toasts } from "./components/Toasts";
import { Login } from "./pages/entry/Login";
import { Setup } from "./pages/entry/Setup";
import { Unreachable } from "./pages/entry/Unreachable";
import { Shell } from "./shell/Shell";
import { navigate, path } from "./state/router";
import { session } from "./state/session";
// Here and not in main.tsx, where they would make files of their own: see firstLoadInOnePiece in plugins.mjs.
import "./shell/inputMethods";
import "./state/theme";

export function App() {
  return (
    <>
      <Screen />
      <Toasts />
    </>
  );
}

function Screen() {
  const current = session.value;
  switch (current.stage) {
    case "unreachable":
      return <Unreachable problem={current.problem} />;
    case "setup":
      return <Setup />;
    case "login":
      return <Login />;
    case "in":
      if (path.value === "/setup") return current.isFirstRun ? <Setup /> : <GoHome />;
      return <Shell key={current.user.id} />;
  }
}

function GoHome() {
  useLayoutEffect(() => navigate("/", { replace: true }), []);
  return null;
}
