// xterm.js, which is large and loads only when a terminal is shown.
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";

// xterm.js writes style attributes and style elements, which the page's policy forbids. These two have it do the same
// through the object model.
HTMLSpanElement.prototype.setAttribute = function (name, value) {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
};

function withStylesAsSheets(open: () => void): CSSStyleSheet[] {
  const sheets: CSSStyleSheet[] = [];
  const create = document.createElement.bind(document);
  document.createElement = (name: string) => {
    if (name !== "style") return create(name);
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    const set = (rules: string) => sheet.replaceSync(rules);
    return Object.defineProperty(create("template"), "textContent", { set });
  };
  try {
    open();
  } finally {
    Reflect.deleteProperty(document, "createElement");
  }
  document.adoptedStyleSheets.push(...sheets);
  return sheets;
}

/** Fills `place`, and follows its size. */
export function openScreen(place: HTMLElement, label: string, onLeave: () => void) {
  const { fontFamily, color, backgroundColor } = getComputedStyle(place);
  Terminal.strings.promptLabel = label;
  const screen = new Terminal({
    fontFamily,
    fontSize: 12,
    scrollback: 5000,
    theme: { foreground: color, background: backgroundColor },
  });
  const fitter = new FitAddon();
  screen.loadAddon(fitter);
  const sheets = withStylesAsSheets(() => screen.open(place));
  // The program takes Tab and Escape, so the keyboard needs another way out.
  screen.attachCustomKeyEventHandler((event) => {
    if (event.key !== "F6") return true;
    event.preventDefault();
    onLeave();
    return false;
  });
  fitter.fit();
  const observer = new ResizeObserver(() => fitter.fit());
  observer.observe(place);

  function close() {
    observer.disconnect();
    screen.dispose();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
  }
  return { screen, close };
}
