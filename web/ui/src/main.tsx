import { render } from "preact";
import { App } from "./App";
import { startInPreferredLanguage } from "./i18n";
import { loadSession } from "./state/session";
import "./styles/index.css";

await Promise.all([startInPreferredLanguage(), loadSession()]);
render(<App />, document.getElementById("app")!);
