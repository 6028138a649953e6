import { posix } from "node:path";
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
  const parts = (from.path ?? "").split("/").slice(0, -1);
  const above = [...parts.keys(), parts.length].map((up) => parts.slice(0, parts.length - up).join("/"));
  const folders =
    dots > 0
      ? above.slice(dots - 1, dots)
      : above.flatMap((each) => [each, posix.join(each, "scripts"), posix.join(each, "lib")]);
  const candidates = folders.flatMap((folder) =>
    [`${module}.py`, `${module}/__init__.py`].map((file) => posix.join(folder || ".", file)),
  );
  return firstFound(candidates, (each) => system.open(each));
}

function firstFound(paths: readonly string[], find: (path: string) => Code | undefined): Code | undefined {
  for (const path of paths) {
    const code = find(path);
    if (code) return code;
  }
  return undefined;
}
