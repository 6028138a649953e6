import { programName } from "../command.ts";
import { CMDLETS, INERT_CMDLETS, REACHING_TYPE, SWITCHES } from "../tables/cmdlets.ts";
import type { Step } from "./step.ts";

/** A PowerShell command as the Unix one that does the same, so that one set of tables judges both. */
export function asUnix([typed = "", ...args]: readonly string[], previous: Step | undefined): Step {
  const name = typed.toLowerCase();
  const type = name === "new-object" ? args.find((arg) => REACHING_TYPE.test(arg)) : undefined;
  if (type) return { words: [`[${type}]`] };
  // A filter passes on the files that it was given.
  if (INERT_CMDLETS.has(name))
    return {
      words: previous?.words?.[0] === "find" ? previous.words : [":"],
      background: name === "start-job",
    };
  // In Windows PowerShell, `curl` and `wget` are names for a cmdlet.
  if (/^(curl|wget)$/.test(name) && args.some((arg) => /^-outfile$/i.test(arg)))
    return asUnix(["iwr", ...args], previous);
  const program = CMDLETS.get(name);
  // Our commands take text, which must stay as it was typed.
  if ([typed, ...args].some((word) => programName(word) === "plankeep") && program === undefined)
    return { words: [slashed(typed), ...args] };
  if (program === undefined)
    return { words: [/^[\w-]+(\.(exe|cmd))?$/.test(name) ? name : slashed(typed), ...args.map(slashed)] };

  const { named, positional } = bind(args);
  const given = (...names: string[]) => names.flatMap((each) => named.get(each) ?? []);
  const paths = given("-path", "-literalpath", "-filepath");
  const files = () => [...paths, ...positional].map(slashed);
  const piped = previous?.words?.[0] === "find" ? ["$found"] : [];
  switch (program) {
    case "ls": {
      const filters = [...given("-filter", "-include"), ...positional.splice(paths.length > 0 ? 0 : 1)];
      const roots = files().length > 0 ? files() : ["."];
      const names = [...filters, ...roots.filter((path) => /[*?]|\.\w+$/.test(path))];
      const folders = roots.map((path) => (names.includes(path) ? path.replace(/[^/]*$/, ".") : path));
      return { words: ["find", ...folders, ...names.flatMap((each) => ["-name", each])] };
    }
    case "grep": {
      const pattern = given("-pattern")[0] ?? positional.shift() ?? "";
      return { words: ["grep", "-e", pattern, ...files(), ...piped] };
    }
    case "tee": {
      if (/^dir/i.test(given("-itemtype", "-type")[0] ?? "")) return { words: [":"] };
      const path = paths[0] ?? positional.shift() ?? given("-name")[0] ?? "";
      const appends = named.has("-append") || /^(add-content|ac)$/.test(name);
      const text = [...given("-value", "-inputobject"), ...positional].join("\n");
      return { words: ["tee", ...(appends ? ["-a"] : []), slashed(path)], stdin: text || undefined };
    }
    case "curl":
      return {
        words: [name, ...given("-outfile", "-destination").map((path) => `--output=${slashed(path)}`)],
      };
    case "eval":
      return { words: ["pwsh", "-Command", ...given("-command"), ...positional] };
    case "nohup":
      return {
        words: [
          "nohup",
          ...files().slice(0, 1),
          ...[...files().slice(1), ...given("-argumentlist")].flatMap((arg) => arg.split(" ")),
        ],
      };
    case "echo":
      return { words: ["echo", ...positional] };
    default:
      return {
        words: [
          program,
          ...files(),
          ...(files().length > 0 ? [] : piped),
          ...given("-destination", "-newname").map(slashed),
        ],
      };
  }
}

/** Sorts arguments as PowerShell does. */
function bind(args: readonly string[]): { named: Map<string, string[]>; positional: string[] } {
  const named = new Map<string, string[]>();
  const positional: string[] = [];
  let into = positional;
  let takesList = false;
  for (const arg of args) {
    const [, name, value] = /^(-[a-z]+)(?::(.+))?$/i.exec(arg) ?? [];
    if (name === undefined || (into !== positional && into.length === 0)) {
      into.push(arg);
      if (!takesList) into = positional;
      continue;
    }
    const values = value === undefined ? [] : [value];
    named.set(name.toLowerCase(), values);
    takesList = /^-(include|exclude|argumentlist)$/i.test(name);
    into = value === undefined && !SWITCHES.test(name.toLowerCase()) ? values : positional;
  }
  return { named, positional };
}

/** PowerShell takes either slash in a path, on every system. Code and patterns keep their backslashes. */
function slashed(word: string): string {
  return /^[^\n;|()[\]^"']*$/.test(word)
    ? word
        .replaceAll("\\", "/")
        .replace(/^\$env:USERPROFILE\b/i, "~")
        .replaceAll(/\$env:/gi, "$")
    : word;
}
