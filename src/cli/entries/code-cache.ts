/**
 * Compiling our code takes a cold process longer than running it. So, as Python does, we keep each chunk's
 * bytecode beside it. A chunk's name holds a hash of its content, so a cache is never stale.
 * Node 22 has `module.enableCompileCache` for this, but it keeps only the functions of the first run.
 */
import { accessSync, constants, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { Script } from "node:vm";
import { bestEffort } from "../../error.ts";
import { keyOf } from "../../key.ts";

/** V8 takes bytecode only from the same version, run with the same flags. */
const FLAGS = process.execArgv.join() + (process.env.NODE_OPTIONS ?? "");
const ENGINE = `${process.arch}-${process.versions.v8}${FLAGS && keyOf(FLAGS)}`;

/** Codex stops a plugin's hooks once a file is added to its folder (0.177.4). */
const IN_A_PLUGIN = /[\\/]plugins[\\/]cache[\\/]/;

/** These are slow to load, and most runs never use them. */
const SELDOM_USED = /^(?:node:(?:child_process|crypto|os|v8)$|\.\/lazy-)/;

const loaded = new Map<string, { exports: unknown }>();

/** Like `require`, for the chunks of our own build. */
export function loadChunk(file: string): unknown {
  if (process.versions.bun) return require(file);
  const known = loaded.get(file);
  if (known) return known.exports;
  const module = { exports: {} };
  loaded.set(file, module);
  const folder = dirname(file);
  const requireFrom = (id: string) => {
    const load = () => (id.startsWith("./") ? loadChunk(folder + sep + id.slice("./".length)) : require(id));
    return SELDOM_USED.test(id) ? new Proxy({}, { get: (_, name) => load()[name] }) : load();
  };
  compileChunk(file).runInThisContext()(module.exports, requireFrom, module, file, folder);
  return module.exports;
}

function compileChunk(filename: string): Script {
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`;
  const cache = `${filename}.${ENGINE}.cache`;
  if (existsSync(cache)) return new Script(source, { filename, cachedData: readFileSync(cache) });
  // A read-only folder only makes us slower.
  const saved = !IN_A_PLUGIN.test(filename) && bestEffort(() => compileAndSave(source, filename, cache));
  return saved || new Script(source, { filename });
}

function compileAndSave(source: string, filename: string, cache: string): Script {
  accessSync(dirname(cache), constants.W_OK);
  // Left alone, V8 compiles a function only when it is first called.
  const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  // The next run starts with every flag as V8 has it, whatever `short-run.ts` has done in this one.
  setFlagsFromString("--lazy --turbo-inlining");
  const draft = `${cache}.${process.pid}`;
  writeFileSync(draft, script.createCachedData());
  renameSync(draft, cache);
  return script;
}
