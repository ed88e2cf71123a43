// What keeps the page's first load small, as esbuild plugins.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import subsetFont from "subset-font";

const source = join(import.meta.dirname, "src");

/** The font is the largest single part, and a third of it is weights and alternates that the page does not use. */
const usedGlyphsOnly = {
  name: "used-glyphs-only",
  setup(bundler) {
    const characters = String.fromCharCode(...Array(0x2300).keys());
    const options = {
      targetFormat: "woff2",
      variationAxes: { wght: { min: 400, max: 700 } },
      keepFeatures: ["kern", "mark", "ccmp", "tnum"],
      noHinting: true,
    };
    bundler.onLoad({ filter: /inter-latin-wght-normal\.woff2$/ }, async ({ path }) => ({
      contents: await subsetFont(await readFile(path), characters, options),
      loader: "file",
    }));
  },
};

/** Through the package's index, every icon of every page would land in the first load. */
const iconsWithTheirUsers = {
  name: "icons-with-their-users",
  async setup(bundler) {
    const resolveDir = join(import.meta.dirname, "node_modules/lucide-preact/dist/esm");
    const index = await readFile(join(resolveDir, "lucide-preact.mjs"), "utf8");
    const files = new Map();
    for (const [, names, file] of index.matchAll(/export \{(.+)\} from '(.+)'/g)) {
      for (const [, name] of names.matchAll(/default as (\w+)/g)) files.set(name, file);
    }
    bundler.onResolve({ filter: /^lucide-preact$/ }, ({ importer }) => ({ path: importer, namespace: "icons" }));
    bundler.onLoad({ filter: /./, namespace: "icons" }, async ({ path }) => {
      const imports = (await readFile(path, "utf8")).match(/\{[^{}]*\}(?= from "lucide-preact")/g);
      const names = [...new Set(imports.join().match(/\w+/g))].filter((name) => files.has(name));
      const lines = names.map((name) => `export { default as ${name} } from "${files.get(name)}";`);
      return { contents: lines.join("\n"), resolveDir };
    });
  },
};

/** `texts:de-first` is the German for the keys of en/index.ts, and `texts:de-later` the rest. */
const textsInTwoParts = {
  name: "texts-in-two-parts",
  setup(bundler) {
    const evaluated = async (file) => {
      const entryPoints = [join(source, "i18n", file)];
      const { outputFiles } = await build({ entryPoints, format: "esm", bundle: true, write: false });
      return (await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)).default;
    };
    bundler.onResolve({ filter: /^texts:/ }, ({ path }) => ({ path: path.slice(6), namespace: "texts" }));
    bundler.onLoad({ filter: /./, namespace: "texts" }, async ({ path }) => {
      const [language, part] = path.split("-");
      const english = await evaluated(part === "first" ? "en/index.ts" : "en/later.ts");
      const texts = language === "en" ? english : await evaluated(`${language}/index.ts`);
      const chosen = Object.fromEntries(Object.keys(english).map((key) => [key, texts[key] ?? english[key]]));
      return { contents: `export default ${JSON.stringify(chosen)}` };
    });
  },
};

/**
 * esbuild makes a file for each set of `import()`s that share some code, which would cut the first load into dozens of
 * files that compress badly. So each of them is made to import all of it, and for the same reason all that every
 * conversation shows. Only named exports come through.
 */
const firstLoadInOnePiece = {
  name: "first-load-in-one-piece",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" && resolveDir.startsWith(source)
        ? { path: join(resolveDir, path).slice(source.length), namespace: "on-demand" }
        : null,
    );
    bundler.onLoad({ filter: /./, namespace: "on-demand" }, ({ path }) => ({
      contents: `import "./App"; import "./pages/conversation/frame"; import "./pages/thread/Actions"; export * from ".${path}";`,
      resolveDir: source,
    }));
  },
};

export const plugins = [usedGlyphsOnly, iconsWithTheirUsers, textsInTwoParts, firstLoadInOnePiece];
