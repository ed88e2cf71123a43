import { computed, signal } from "@preact/signals";
import { Code, Maximize2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { outer } from "../api/base";
import { oneAtATime } from "../api/order";
import { IconButton, Spinner } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { useLoaded } from "../components/hooks";
import { t } from "../i18n";
import { theme } from "../state/theme";
import { CodeBlock } from "./CodeBlock";

// Long enough to fetch Mermaid over a slow line.
const PATIENCE = 60_000;

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkSystem.matches);
darkSystem.addEventListener("change", ({ matches }) => (systemIsDark.value = matches));
const isDark = computed(() => (theme.value === "system" ? systemIsDark.value : theme.value === "dark"));

/** Mermaid draws in a sandboxed frame, and the page shows the result as an image, in which nothing runs or loads. */
export function Drawing({ source }: { source: string }) {
  const { value: svg, problem } = useLoaded(() => inTurn(() => draw(source, isDark.value)), [source, isDark.value]);
  const [showsSource, setShowsSource] = useState(false);
  const [isFullSize, setFullSize] = useState(false);
  if (!svg || problem) {
    return (
      <div class="diagram-source">
        <CodeBlock code={source} language="mermaid" />
        <p class="hint">
          {!problem && <Spinner />}
          {t(problem ? "diagram.broken" : "diagram.drawing")}
        </p>
      </div>
    );
  }
  return (
    <figure class="code diagram">
      <div class="code-bar">
        <span class="spacer">mermaid</span>
        <IconButton
          class="small"
          icon={Maximize2}
          label={t("diagram.fullSize")}
          aria-pressed={isFullSize}
          onClick={() => setFullSize(!isFullSize)}
        />
        <IconButton
          class="small"
          icon={Code}
          label={t("diagram.source")}
          aria-pressed={showsSource}
          onClick={() => setShowsSource(!showsSource)}
        />
        <CopyButton text={source} label={t("markdown.copyCode")} />
      </div>
      <div class={isFullSize ? "picture" : "picture fitted"} tabindex={0}>
        <img src={`data:image/svg+xml,${encodeURIComponent(svg)}`} alt={t("diagram.label")} />
      </div>
      {showsSource && (
        <pre tabindex={0}>
          <code>{source}</code>
        </pre>
      )}
    </figure>
  );
}

let frame: { element: HTMLIFrameElement; loaded: Promise<unknown> } | undefined;
// Mermaid's settings are global.
const inTurn = oneAtATime();

function draw(source: string, dark: boolean): Promise<string> {
  const { element, loaded } = (frame ??= openFrame());
  const { port1, port2 } = new MessageChannel();
  void loaded.then(() => element.contentWindow?.postMessage({ source, dark }, "*", [port2]));
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      element.remove();
      frame = undefined;
      reject(new Error("Mermaid did not answer."));
    }, PATIENCE);
    port1.onmessage = ({ data }) => {
      clearTimeout(timer);
      port1.close();
      if (typeof data === "string") resolve(data);
      else reject(new Error("Mermaid could not read it."));
    };
  });
}

function openFrame() {
  const element = document.createElement("iframe");
  element.sandbox.add("allow-scripts");
  Object.assign(element, { className: "drawing-room", inert: true, ariaHidden: "true", src: outer(DIAGRAMS_URL) });
  document.body.append(element);
  return { element, loaded: new Promise((resolve) => (element.onload = resolve)) };
}
