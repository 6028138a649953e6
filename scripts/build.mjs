// Bundles each entry with everything it needs, so that the package has no runtime dependencies.
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { build } from "rolldown";

/** `import text from "./file?raw"` gives the file's text, as it does in Vitest. */
const rawImports = {
  name: "raw-imports",
  load: {
    filter: { id: /\?raw$/ },
    handler: (id) => ({ code: readFileSync(id.replace(/\?raw$/, ""), "utf8"), moduleType: "text" }),
  },
};

const shared = { platform: "node", resolve: { mainFields: ["module", "main"] }, plugins: [rawImports] };

rmSync("dist", { recursive: true, force: true });

await build([
  {
    ...shared,
    // CommonJS starts faster than ES modules, and each `import()` becomes a chunk that loads on demand.
    input: { plankeep: "src/cli/main.ts" },
    output: {
      dir: "dist",
      format: "cjs",
      minify: true,
      dynamicImportInCjs: false,
      entryFileNames: "[name].cjs",
      chunkFileNames: "chunks/[name].cjs",
    },
  },
  ...Object.entries({
    "hook.cjs": "src/cli/entries/hook-main.ts",
    "serve.cjs": "src/cli/entries/serve-main.ts",
    "opencode.mjs": "src/hosts/opencode/plugin.ts",
    "mastra-code.mjs": "src/hosts/mastra-code/plugin.ts",
  }).map(([file, input]) => ({
    ...shared,
    input,
    output: {
      file: `dist/${file}`,
      format: file.endsWith(".cjs") ? "cjs" : "esm",
      minify: true,
      codeSplitting: false,
    },
  })),
  { ...shared, input: "src/index.ts", output: { file: "dist/library.js", codeSplitting: false } },
]);

chmodSync("dist/plankeep.cjs", 0o755);
