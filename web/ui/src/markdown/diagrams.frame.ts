// Runs in a sandboxed frame, after Mermaid. It answers a diagram's source with an SVG file, or with null.
export {};

declare const mermaid: {
  initialize(settings: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
};

const COLOURS = {
  light: { background: "#f8f9fa", primaryColor: "#ffffff", line: "#626974", border: "#0d7a72", text: "#17191d" },
  dark: { background: "#0e0f12", primaryColor: "#1a1c20", line: "#9298a3", border: "#52cfc1", text: "#e9eaed" },
};

onmessage = async ({ data: { source, dark }, ports: [port] }: MessageEvent<{ source: string; dark: boolean }>) => {
  port?.postMessage(await draw(source, dark).catch(() => null));
};

async function draw(source: string, dark: boolean): Promise<string> {
  const { background, primaryColor, line, border, text } = COLOURS[dark ? "dark" : "light"];
  const fixed = {
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    htmlLabels: false,
    // Or a line shows through its label.
    themeCSS: ".edgeLabel rect { opacity: 1 !important; }",
    // An image cannot use the page's font.
    fontFamily: "system-ui, sans-serif",
    dompurifyConfig: { FORBID_TAGS: ["img", "image", "style", "link", "meta", "audio", "video"] },
    maxTextSize: 50_000,
    maxEdges: 500,
  };
  mermaid.initialize({
    ...fixed,
    // A diagram's own directives may not change these.
    secure: ["secure", ...Object.keys(fixed)],
    theme: dark ? "dark" : "default",
    look: "classic",
    themeVariables: {
      fontFamily: fixed.fontFamily,
      fontSize: "14px",
      mainBkg: primaryColor,
      actorBkg: primaryColor,
      nodeBorder: border,
      actorBorder: border,
      actorLineColor: line,
      lineColor: line,
      textColor: text,
      edgeLabelBackground: background,
      noteBkgColor: primaryColor,
      noteBorderColor: line,
      noteTextColor: text,
      clusterBkg: background,
      clusterBorder: line,
      useGradient: false,
      dropShadow: "none",
    },
  });
  const holder = document.createElement("template");
  holder.innerHTML = (await mermaid.render("diagram", source)).svg;
  const svg = holder.content.querySelector("svg")!;
  const { width, height } = svg.viewBox.baseVal;
  svg.setAttribute("width", String(width));
  svg.setAttribute("height", String(height));
  return new XMLSerializer().serializeToString(svg);
}
