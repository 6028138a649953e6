import type { Language } from "../tables/languages.ts";

/** What the text of a program shows. */
export interface Code {
  readonly strings: readonly string[];
  readonly imports: readonly string[];
  /** The words of each command that it starts. One word is a command line, and `$value` is not known. */
  readonly commands: readonly (readonly string[])[];
  readonly reaches: boolean;
  readonly isOpaque: boolean;
  /** The files that it names, those that it is seen to write, and whether it writes any. */
  readonly files: readonly string[];
  readonly outputs: readonly string[];
  readonly writes: boolean;
}

const STRING = /"(\d+)"/g;
const FILE_NAME = /^[^\n:=<>|]{0,200}[\w*]\.[a-z]\w{0,7}$/i;
const WRITING_CALL =
  /\b(?:(?:write|append)File\w*|createWriteStream|(?:Bun|File)\.write|WriteFile|file_put_contents|to_(?:csv|json|markdown))\(\s*"(\d+)"|\(\s*"(\d+)"\s*\)\.write_|\burlretrieve\([^,()]*,\s*"(\d+)"/g;
const OPENING_CALL = /\bf?open\(\s*"(\d+)"\s*,\s*(?:mode=)?"(\d+)"/g;
const WRITES =
  /(?<!std(out|err)\.)\b(write|append)(File|_text|_bytes|lines|\()|\b(dump|rename|copy\w*|file_put_contents)\(/i;
const BUILDS_PATHS = /\b(path\.(join|resolve)|Path\.\w+|r?glob|walk)\(|(?<![.\w])join\(|\/\s*"\d+"/;
const ARGUMENT = /\s*(?:\[\s*)?((?:[^,()[\]{}\n]|\([^()]*\)|\[\d\])*)\s*(,?)/y;

export function readCode(text: string, language: Language): Code {
  const strings: string[] = [];
  const code = withoutStrings(text, language, strings);
  const stringAt = (index: string | undefined) => strings[Number(index)] ?? "";

  const imports = [...code.matchAll(language.imports)]
    .flatMap((match) => {
      const { from, names } = match.groups ?? {};
      if (names === undefined) return Array.from(match[0].matchAll(STRING), ([, index]) => stringAt(index));
      const parent = from === undefined ? "" : from.endsWith(".") ? from : `${from}.`;
      return names.split(",").flatMap((name) => /[\w.:*]+/.exec(name)?.map((first) => parent + first) ?? []);
    })
    .map((name) => name.replace(/^(node|bun|npm|jsr):|^.*node_modules\/(?=(@[^/]+\/)?[^/]+$)/, ""));
  const commands = Array.from(code.matchAll(language.spawns), (call) =>
    argumentsAt(code, call.index + call[0].length, strings),
  );
  const spawnsUnseen = commands.length === 0 && imports.some((name) => language.spawners?.test(name));
  const outputs = [
    ...Array.from(code.matchAll(WRITING_CALL), ([, a, b, c]) => stringAt(a ?? b ?? c)),
    ...[...code.matchAll(OPENING_CALL)].flatMap(([, path, mode]) =>
      /^[wax]/.test(stringAt(mode)) ? stringAt(path) : [],
    ),
  ];
  const files = strings.filter((each) => FILE_NAME.test(each) && !imports.includes(each));
  return {
    strings,
    imports,
    commands,
    reaches: language.network.test(code),
    isOpaque: spawnsUnseen || language.opaque.test(code),
    // A name that is joined to a folder may be anywhere below.
    files: BUILDS_PATHS.test(code) ? files.map((name) => (/^[./]/.test(name) ? name : `**/${name}`)) : files,
    outputs,
    writes: outputs.length > 0 || WRITES.test(code),
  };
}

/** Agents often edit source with a script, so what stands in a string or a comment must not count as code. */
function withoutStrings(text: string, language: Language, strings: string[]): string {
  const embedded: string[] = [];
  const code = text.replace(language.lexer, (_, quoted: string | undefined) => {
    if (quoted === undefined) return " ";
    if (language.interpolation)
      for (const [, inside = ""] of quoted.matchAll(language.interpolation)) embedded.push(inside);
    const quote = /^("""|''')./s.test(quoted) ? 3 : 1;
    strings.push(quoted.slice(quote, -quote).replace(/\\(["'`\\])/g, "$1"));
    // In Ruby and Perl a backtick runs its string.
    return `${quoted.startsWith("`") && /^(ruby|perl)$/.test(language.name) ? "`" : ""}"${strings.length - 1}"`;
  });
  return [code, ...embedded.map((inside) => withoutStrings(inside, language, strings))].join("\n");
}

/** The leading arguments of a call, or the items of a list that it is given. */
function argumentsAt(code: string, start: number, strings: readonly string[]): string[] {
  const words: string[] = [];
  ARGUMENT.lastIndex = start;
  for (let match = ARGUMENT.exec(code); match; match = ARGUMENT.exec(code)) {
    const [, argument = "", comma] = match;
    if (argument.trim() === "" || /^\w+\s*[=:]/.test(argument)) break;
    const [, index, rest = ""] = /^[a-z]{0,2}"(\d+)"(.*)/.exec(argument) ?? [];
    if (index !== undefined) words.push(strings[Number(index)] + (/^\s*[+.%]/.test(rest) ? "$value" : ""));
    else
      words.push(
        /^sys\.executable/.test(argument)
          ? "python"
          : /^process\.execPath/.test(argument)
            ? "node"
            : "$value",
      );
    if (!comma) break;
  }
  // A command line may be followed by options or a callback.
  return words[0]?.includes(" ") ? words.slice(0, 1) : words.length > 0 ? words : ["$value"];
}
