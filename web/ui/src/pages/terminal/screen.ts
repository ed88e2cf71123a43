// xterm.js, which is large and loads only when a terminal is shown.
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";

/** xterm.js writes style elements and attributes, which the page's policy forbids. The same by the object model. */
function documentWithoutInlineStyles(sheets: CSSStyleSheet[]): Document {
  function createElement(name: string): HTMLElement {
    const element = document.createElement(name === "style" ? "template" : name);
    if (name === "style") {
      const sheet = new CSSStyleSheet();
      sheets.push(sheet);
      document.adoptedStyleSheets.push(sheet);
      return Object.defineProperty(element, "textContent", { set: (rules: string) => sheet.replaceSync(rules) });
    }
    element.setAttribute = setAttribute;
    return element;
  }
  return new Proxy(document, {
    get(target, name) {
      const value: unknown = name === "createElement" ? createElement : Reflect.get(target, name);
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}

function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}

/** Fills `place`, and follows its size. */
export function openScreen(place: HTMLElement, label: string, onLeave: () => void) {
  const sheets: CSSStyleSheet[] = [];
  const { fontFamily, color, backgroundColor } = getComputedStyle(place);
  Terminal.strings.promptLabel = label;
  const screen = new Terminal({
    documentOverride: documentWithoutInlineStyles(sheets),
    fontFamily,
    fontSize: 12,
    scrollback: 5000,
    theme: { foreground: color, background: backgroundColor },
  });
  const fitter = new FitAddon();
  screen.loadAddon(fitter);
  screen.open(place);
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
