import { steersPrograms } from "./programs.ts";

type Words = readonly string[];

/** Folders in which a program is taken to be what its name says. */
const TRUSTED_FOLDER =
  /^(\/usr(\/local)?|\/opt\/homebrew)?\/bin\/|^.*(node_modules\/\.bin|venv\/bin|vendor\/bin|\/plankeep\/bin)\/|^\.\/(?=(gradle|mvn)w$)/;

/** Programs that only run another, each with the options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    "bundle exec": "",
    bunx: "",
    command: "",
    env: "-u -C",
    nice: "-n",
    nohup: "",
    "npm exec": "",
    npx: "",
    "pnpm exec": "",
    "poetry run": "",
    "python -m": "",
    time: "",
    timeout: "-k -s",
    "uv run": "",
    xargs: "-I -L -n -P -d -s",
    "yarn exec": "",
  }),
);

const MAX_DEPTH = 8;

/** The commands that really run: what `xargs`, `env`, `find -exec`, `plankeep verify` and the like are given. */
export function unwrap([path = "", ...args]: Words, depth = 0): Words[] {
  const program = path.replace(TRUSTED_FOLDER, "").replace(/^python[\d.]+$/, "python");
  const itself = [program, ...args];
  if (depth > MAX_DEPTH) return [[""]];
  const inner = (words: Words) => (words.length > 0 ? unwrap(words, depth + 1) : []);

  if (program === "command" && /^-[vV]$/.test(args[0] ?? "")) return [];
  if (program === "plankeep" && args[0] === "verify") {
    const end = args.indexOf("--");
    const check = end < 0 ? afterOptions(args.slice(1), "--plan") : args.slice(end + 1);
    return [[program, ...args.slice(0, end < 0 ? 1 : end)], ...inner(check)];
  }
  if (program === "find") {
    const start = args.findIndex((arg) => /^-exec(dir)?$/.test(arg));
    const end = args.findIndex((arg, index) => index > start && (arg === ";" || arg === "+"));
    if (start < 0 || end < 0) return [itself];
    // The files that it finds go to the inner command, so that gets the search's words too.
    const [search, command] = [args.slice(0, start), args.slice(start + 1, end)];
    return [...inner([...command, ...search]), ...inner([program, ...search, ...args.slice(end + 1)])];
  }

  const name = [program, `${program} ${args[0]}`].find((candidate) => WRAPPERS.has(candidate));
  if (name === undefined) return [itself];
  const rest = afterOptions(args.slice(name === program ? 0 : 1), WRAPPERS.get(name) ?? "");
  if (name === "timeout") return inner(rest.slice(1));
  return inner(name === "env" ? afterPlainSettings(rest) : rest);
}

function afterOptions(args: Words, takingValues: string): Words {
  const valued = takingValues.split(" ");
  const start = args.findIndex(
    (arg, index) => !arg.startsWith("-") && !valued.includes(args[index - 1] ?? "-"),
  );
  return start < 0 ? [] : args.slice(start);
}

/** A setting that steers programs is left in place, where it reads as a program that nobody knows. */
function afterPlainSettings(args: Words): Words {
  const start = args.findIndex((arg) => {
    const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(arg) ?? [];
    return name === undefined || steersPrograms(name, value);
  });
  return start < 0 ? [] : args.slice(start);
}
