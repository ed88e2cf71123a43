// Makes the API's types from its OpenAPI description, then checks the page's types and format.
import { spawnSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import openapiTS, { astToString } from "openapi-typescript";

const root = import.meta.dirname;
const description = process.argv[2];
if (!description) {
  console.error("Usage: node check.mjs OPENAPI_JSON (which `python -m web` prints)");
  process.exit(2);
}

const types = await openapiTS(JSON.parse(await readFile(description, "utf8")), { emptyObjectsUnknown: true });
await writeFile(join(root, "src/api/schema.ts"), astToString(types));

const checks = [
  ["typescript/bin/tsc"],
  ["prettier/bin/prettier.cjs", "--check", "--log-level=warn", "src", "*.mjs", "!src/api/schema.ts"],
];
for (const [program, ...options] of checks) {
  const command = [join(root, "node_modules", program), ...options];
  if (spawnSync(process.execPath, command, { cwd: root, stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
