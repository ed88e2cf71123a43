// Bundles the page into a flat dist/: index.html, and assets named by their content, each beside its packed forms.
import { createHash } from "node:crypto";
import { mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { brotliCompress, gzip } from "node:zlib";
import { promisify } from "node:util";
import { build } from "esbuild";
import { plugins } from "./plugins.mjs";

const root = import.meta.dirname;
const dist = join(root, "dist");
const assets = new Map();

/** Collects the bundle's files in `assets`, and returns those that its first load needs. */
async function bundle(entry, options = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outdir: dist,
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    assetNames: "[name]-[hash]",
    loader: { ".woff2": "file", ".svg": "file" },
    target: ["chrome123", "firefox125", "safari17.5"],
    format: "esm",
    charset: "utf8",
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    write: false,
    ...options,
  });
  for (const file of outputFiles) assets.set(basename(file.path), file.contents);
  const outputs = Object.entries(metafile.outputs);
  const [script, { cssBundle, imports }] = outputs.find(([, output]) => output.entryPoint === entry);
  const shared = imports.filter(({ kind }) => kind === "import-statement").map(({ path }) => path);
  const holding = (source) => outputs.find(([, { inputs }]) => source in inputs)[0];
  return { script, style: cssBundle, shared, holding };
}

const address = (path) => `/assets/${basename(path)}`;
const named = (prefix) => address([...assets.keys()].find((name) => name.startsWith(prefix)));

/** Mermaid's own bundle and ours in one document, which may run those two scripts and load nothing. */
async function addDiagramFrame() {
  const ours = basename((await bundle("src/markdown/diagrams.frame.ts")).script);
  const mermaid = await readFile(join(root, "node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js"));
  const scripts = [mermaid, Buffer.from(assets.get(ours))].map((code) =>
    `${code}`.replace(/<(?=!--|\/script)/gi, "\\x3C"),
  );
  assets.delete(ours);
  const digest = (text, encoding) => createHash("sha256").update(text).digest(encoding);
  const allowed = scripts.map((code) => `'sha256-${digest(code, "base64")}'`).join(" ");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src ${allowed}; form-action 'none'`;
  const head = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">`;
  const html = `${head}<body>${scripts.map((code) => `<script>${code}</script>`).join("")}`;
  assets.set(`diagrams-${digest(html, "hex").slice(0, 8)}.html`, html);
}

await addDiagramFrame();
const highlighter = await bundle("src/markdown/highlighter.worker.ts");
await bundle("src/styles/later.css");
const page = await bundle("src/main.tsx", {
  plugins,
  define: {
    DIAGRAMS_URL: JSON.stringify(named("diagrams-")),
    HIGHLIGHTER_URL: JSON.stringify(address(highlighter.script)),
    LATER_STYLES_URL: JSON.stringify(named("later-")),
  },
});

const head = [
  `<link rel="icon" type="image/svg+xml" href="${named("logo-")}" />`,
  `<link rel="stylesheet" href="${address(page.style)}" />`,
  `<link rel="preload" as="font" type="font/woff2" crossorigin href="${named("inter-latin-wght-normal-")}" />`,
  ...page.shared.map((path) => `<link rel="modulepreload" href="${address(path)}" />`),
  `<script type="module" src="${address(page.script)}"></script>`,
];
const html = (await readFile(join(root, "src/index.html"), "utf8")).replace("<!-- assets -->", head.join("\n    "));

// Brotli is a sixth smaller and far slower to make, so it is for what every visit loads.
const everyVisit = [page.style, ...page.shared, page.holding("src/pages/conversation/frame/TopBar.tsx")].map((path) =>
  basename(path),
);
const packing = [...assets].map(async ([name, contents]) => {
  if (name.endsWith(".woff2")) return;
  assets.set(`${name}.gz`, await promisify(gzip)(contents, { level: 9 }));
  if (everyVisit.includes(name) || /^(\w\w-(first|later)-|later-.*css$)/.test(name)) {
    assets.set(`${name}.br`, await promisify(brotliCompress)(contents));
  }
});
await Promise.all(packing);

// The shell goes last and old files after it, so that a running daemon serves a whole page throughout.
assets.set("index.html", html);
await mkdir(dist, { recursive: true });
for (const [name, contents] of assets) await writeFile(join(dist, name), contents);
for (const name of await readdir(dist)) if (!assets.has(name)) await rm(join(dist, name));
