import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type { Spot } from "../report.ts";
import { folderOf } from "../tree.ts";
import { type Code, type System, TREE } from "./process.ts";
import { literal } from "./value.ts";

const ENDINGS = ["", ".js", ".ts", ".cjs", ".mjs", "/index.js", "/index.ts"];

/** Whether a JavaScript import names a file, not a package. */
const isFileSpecifier = (specifier: string): boolean => /^([./*]|file:)/.test(specifier);

const PYTHON_LIBRARY = new Set(
  `__future__ abc argparse ast asyncio atexit base64 bisect builtins calendar codecs collections concurrent configparser
  contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib enum errno fcntl fnmatch functools gc getpass glob gzip hashlib
  heapq hmac html http importlib inspect io ipaddress itertools json locale logging math mimetypes msvcrt multiprocessing operator os pathlib
  pickle platform posixpath pwd queue random re resource secrets select shlex shutil signal socket sqlite3 ssl stat statistics string struct subprocess sys sysconfig tarfile
  tempfile textwrap threading time tomllib traceback types typing unicodedata urllib uuid venv warnings xml zipfile zlib zoneinfo`.split(
    /\s+/,
  ),
);

/** Finds an imported module. If it is neither in the tree nor in the standard library, that leaves a gap. */
export function findModule(
  system: System,
  isPython: boolean,
  specifier: string,
  from: Code,
  at: Spot,
): Code | undefined {
  const code = (isPython ? findPython : findJavaScript)(system, specifier, from);
  if (code) return code;
  // What follows a dot in Python may be a name within the module, so only the first part has to be found.
  const name = isPython ? specifier.split(".")[0] : specifier.replace(TREE, "");
  const isKnown = isPython
    ? !name || PYTHON_LIBRARY.has(name) || system.hasPackage(name)
    : isBuiltin(specifier) || /^bun\b/.test(specifier);
  if (isKnown) return undefined;
  if (!isPython && isFileSpecifier(specifier))
    system.unfollowed(at, `The module ${name} could not be found or read.`);
  else system.usesPackage(name ?? specifier, at);
  return undefined;
}

function findJavaScript(system: System, specifier: string, from: Code): Code | undefined {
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
function findPython(system: System, specifier: string, from: Code): Code | undefined {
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
