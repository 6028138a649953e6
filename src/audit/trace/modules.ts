import { posix } from "node:path";
import { folderOf } from "../tree.ts";
import { type Code, type System, TREE } from "./process.ts";
import { literal } from "./value.ts";

const ENDINGS = ["", ".js", ".ts", ".cjs", ".mjs", "/index.js", "/index.ts"];

/** Whether a JavaScript import names a file, not a package. */
export const isFileSpecifier = (specifier: string): boolean => /^[./*]/.test(specifier);

export function findJavaScript(system: System, specifier: string, from: Code): Code | undefined {
  if (!isFileSpecifier(specifier)) return undefined;
  const isRelative = specifier.startsWith(".") && from.path;
  const path = isRelative ? posix.join(TREE, posix.dirname(from.path), specifier) : specifier;
  // TypeScript files are imported by the name that they will have once compiled.
  const candidates = [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")];
  const find = (each: string) =>
    isRelative ? system.open(each.slice(TREE.length)) : system.locate(literal(each));
  return firstFound(candidates, find);
}

/** Hooks extend `sys.path` with folders near them, so each folder above the importer is tried. */
export function findPython(system: System, specifier: string, from: Code): Code | undefined {
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const module = specifier.slice(dots).replaceAll(".", "/");
  const above = [folderOf(from.path ?? "")];
  while (above.at(-1)) above.push(folderOf(above.at(-1) ?? ""));
  const folders =
    dots > 0
      ? above.slice(dots - 1, dots)
      : above.flatMap((each) => [each, `${each}scripts/`, `${each}lib/`]);
  const files = module ? [`${module}.py`, `${module}/__init__.py`] : ["__init__.py"];
  const candidates = folders.flatMap((folder) => files.map((file) => folder + file));
  return firstFound(candidates, (each) => system.open(each));
}

function firstFound(paths: readonly string[], find: (path: string) => Code | undefined): Code | undefined {
  for (const path of paths) {
    const code = find(path);
    if (code) return code;
  }
  return undefined;
}
