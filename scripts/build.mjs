// Bundles each entry with everything it needs, so that the package has no runtime dependencies.
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";
import { viteDynamicImportVarsPlugin, viteImportGlobPlugin } from "rolldown/experimental";
import { globSync } from "tinyglobby";
import { licenceNotices } from "./notices.mjs";

/** `import text from "./file?raw"` gives the file's text, as it does in Vitest. */
const rawImports = {
  name: "raw-imports",
  load: {
    filter: { id: /\?raw$/ },
    handler: (id) => ({ code: readFileSync(id.replace(/\?raw$/, ""), "utf8"), moduleType: "text" }),
  },
};

const BLOCKS_ONLY = resolve("scripts/blocks-only.mjs");
const GENERATOR = resolve("dist/package-files.mjs");
const SELDOM_USED = ["secretlint", "noble"];
const bundled = new Set();

async function bundle(input, output, more) {
  const { output: chunks } = await build({
    input,
    platform: "node",
    resolve: { mainFields: ["module", "main"], alias: { entities: BLOCKS_ONLY, "linkify-it": BLOCKS_ONLY } },
    plugins: [
      rawImports,
      viteDynamicImportVarsPlugin({ include: ["**/src/hosts/protocols.ts"] }),
      viteImportGlobPlugin(),
    ],
    checks: { ineffectiveDynamicImport: false },
    output: { minify: true, ...output },
    ...more,
  });
  for (const id of chunks.flatMap((chunk) => chunk.moduleIds ?? [])) bundled.add(id);
  return chunks;
}

/** CommonJS starts faster than ES modules, and each `import()` becomes a chunk that loads on demand. */
async function coldProgram(file, input) {
  const names = "chunks/[name]-[hash].cjs";
  const output = {
    dir: "dist",
    format: "cjs",
    dynamicImportInCjs: false,
    externalLiveBindings: false,
    entryFileNames: names,
    chunkFileNames: names,
    codeSplitting: {
      groups: [
        // Each chunk costs two reads, so what every run needs is one, and what every reader of a plan needs another.
        { name: "start", tags: ["$initial"] },
        // The loader puts off a chunk with such a name until one of its exports is read.
        ...SELDOM_USED.map((name) => ({
          name: `lazy-${name}`,
          test: new RegExp(`node_modules.@?${name}`),
          priority: 2,
        })),
        { name: "hosts", test: /src.hosts.(claude-style|tools|words|log|claude-code.tools)\.ts/ },
        { name: "text", test: /src.(plan.files.read|markdown.splice)\.ts/ },
        { name: "plan", test: /src.(recite.(digest|selection)|trust.view)\.ts/ },
        { name: "report", test: /src.actions.(report|target)\.ts/ },
        { name: "change", test: /src.(actions.change|plan.editing.status)\.ts/ },
      ],
    },
  };
  const first = (await bundle(input, output)).find((chunk) => chunk.isEntry);
  const transform = { define: { FIRST_CHUNK: JSON.stringify(first.fileName) } };
  await bundle("src/cli/entries/start.ts", { file, format: "cjs" }, { transform });
  chmodSync(file, 0o755);
}

/** What stays loaded is one file, so that an upgrade cannot pull chunks from under it. */
function singleFile(file, input, more) {
  return bundle(input, {
    file,
    format: file.endsWith(".cjs") ? "cjs" : "esm",
    codeSplitting: false,
    ...more,
  });
}

/** The plugin's manifests come from the declarations that `install` uses, which have to be bundled to be run. */
async function pluginFiles() {
  await bundle("src/install/package-files.ts", { codeSplitting: false, file: GENERATOR });
  const { packageFiles } = await import(pathToFileURL(GENERATOR));
  rmSync(GENERATOR);
  for (const [file, text] of Object.entries(packageFiles)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  coldProgram("dist/plankeep.cjs", "src/cli/main.ts"),
  coldProgram("dist/hook.cjs", "src/cli/entries/hook-main.ts"),
  pluginFiles(),
  singleFile("dist/serve.cjs", "src/cli/entries/serve-main.ts"),
  ...globSync("src/hosts/*/plugin.ts").map((plugin) =>
    singleFile(`dist/${basename(dirname(plugin))}.mjs`, plugin),
  ),
  ...globSync("src/hosts/*/*-sdk.ts").map((hooks) => singleFile(`dist/${basename(hooks, ".ts")}.js`, hooks)),
  singleFile("dist/library.js", "src/index.ts", { minify: false }),
]);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", licenceNotices(bundled));
