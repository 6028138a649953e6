/**
 * The allow-list of shell programs. A conversation picks these while it is still clean, so the guards look
 * for honest ways of reaching outside, not for an opponent's tricks.
 */
const words = (list: string) => new Set(list.split(" "));

/** These never print what is in a file that they are given. */
const BLIND = words(
  ": [ basename break cd chmod cksum continue date df dirname du echo exit export expr false file id ls md5sum " +
    "mkdir mktemp nproc popd pgrep printenv printf ps pushd pwd readlink realpath rm rmdir seq set sha1sum sha256sum " +
    "shasum shift sleep stat test touch tree true type uname unset wait wc which whoami",
);

const UTILITIES = words(
  "ag apply_patch base64 cat cmp column comm cp cut diff egrep expand fgrep fmt fold grep gunzip gzip head " +
    "hexdump join jq ln mv nl od paste patch read rev sort split strings tac tail tee tr uniq unzip xxd zip",
);

const RUNNERS = words(
  "ava bazel biome black c++ cc clang clang++ cmake ctest esbuild eslint flake8 g++ gcc gofmt gradle gradlew " +
    "javac jest make mocha mvn mvnw mypy ninja oxlint phpunit playwright prettier py_compile pylint pyright pytest " +
    "rspec rubocop ruff rustc rustfmt shellcheck tox tsc unittest vitest webpack",
);

const SCRIPTS = "test t run run-script build lint typecheck check format";

/** Programs of which only some subcommands stay on the machine. */
const SUBCOMMANDS = new Map(
  Object.entries({
    git:
      "add am apply blame branch cat-file check-ignore checkout cherry-pick clean commit config describe diff " +
      "diff-tree for-each-ref grep init log ls-files ls-tree merge merge-base mv rebase reflog reset restore " +
      "rev-list rev-parse revert rm shortlog show show-ref stash status switch symbolic-ref tag worktree",
    npm: "test t run run-script ls list pkg",
    pnpm: SCRIPTS,
    yarn: SCRIPTS,
    bun: SCRIPTS,
    deno: "test lint fmt check",
    cargo: "build check clippy doc fmt nextest test bench clean",
    go: "build fmt list test vet version",
    dotnet: "build format test",
    swift: "build test",
    mix: "compile format test",
    vite: "build",
    plankeep:
      "add archive block done gate help list new note recite reopen resume search skip start status " +
      "statusline use verify",
  }).map(([program, list]) => [program, words(list)]),
);

/** Options that come before a subcommand and take a value. */
const LEADING_OPTION =
  /^(-C|--prefix|--cwd|--dir|--filter|-F|-w|--workspace|workspace|--git-dir|--work-tree)$/;

/** Programs that are local unless an argument makes them run another. */
const RUNS_ANOTHER = new Map(
  Object.entries({
    awk: /system\s*\(|\|\s*&?\s*getline|\|\s*&?\s*"|\/inet|^-f/,
    fd: /^(-[a-zA-Z]*[xX]$|--exec)/,
    find: /^-(exec|ok)/,
    rg: /^--(pre|hostname-bin)(=|$)/,
    sed: /(^|[;{\n\d$/])\s*e(\s|;|$)|^s(.).*\3[gIiMmp\d]*e[gIiMmp\d]*$/,
    tar: /^--(to-command|use-compress|checkpoint-action)|^-I|\w:/,
  }),
);

const GIT_RUNS_ANOTHER = /^(--exec|--ext-diff|--open-files-in-pager|-O)/;
/** Whole commands that are local although their programs need not be. */
const LOCAL_FORMS = [
  /^(node|python|git|npm|pnpm|yarn|bun|deno|cargo|go|plankeep) (-[vV]|--version|--help)$/,
  /^git remote( -v| get-url \w+)?$/,
  /^(source|\.) \S*\/bin\/activate$/,
  /^python \S*manage\.py test\b/,
  /^(pnpm|yarn|bun) (test|build|lint|typecheck|check|format):/,
];

/** Variables through which a trusted name can be made to run something else. */
const STEERING_VARIABLE =
  /^(PATH|BASH_ENV|(LD|DYLD)_\w+|(GIT_)?(PAGER|EDITOR)|GIT_(SSH|EXT|EXEC|CONFIG)\w*)$/;

export function isLocalProgram([program = "", ...args]: readonly string[]): boolean {
  if (BLIND.has(program) || UTILITIES.has(program) || RUNNERS.has(program)) return true;
  const guard = RUNS_ANOTHER.get(program);
  if (guard) return !instructionsIn(program, args).some((arg) => guard.test(arg));
  if (LOCAL_FORMS.some((form) => form.test([program, ...args].join(" ")))) return true;
  if (program === "node" && args.some((arg) => /^(-e|-p|--eval|--print)/.test(arg))) return false;
  if (program === "node") return args.some((arg) => arg === "--test" || arg === "--check");
  // These two run a project's own binaries by name.
  if ((program === "pnpm" || program === "yarn") && RUNNERS.has(subcommandOf(args))) return true;
  if (program === "git" && args.some((arg) => GIT_RUNS_ANOTHER.test(arg))) return false;
  return SUBCOMMANDS.get(program)?.has(subcommandOf(args)) ?? false;
}

/** Whether the command may print the content of a file that it names. */
export function showsFiles([program = "", ...args]: readonly string[]): boolean {
  if (program === "git") return !/^(add|commit|status|rm|check-ignore|ls-files)$/.test(subcommandOf(args));
  if (program === "plankeep") return args.some((arg) => /^--(file|from)\b/.test(arg));
  return !BLIND.has(program) && program !== "find";
}

export function steersPrograms(name: string, value: string): boolean {
  return STEERING_VARIABLE.test(name) && !/^(cat|true|)$/.test(value);
}

/** The arguments that tell a program what to do, without the file names and strings that could look like it. */
function instructionsIn(program: string, args: readonly string[]): readonly string[] {
  if (program === "awk") return args.map((arg) => arg.replace(/"(\\.|[^"\\])*"/g, '""'));
  if (program !== "sed") return args;
  const scripts = args.filter((_, index) => /^(-\w*e|--expression)$/.test(args[index - 1] ?? ""));
  return scripts.length > 0 ? scripts : args.filter((arg) => arg !== "" && !arg.startsWith("-")).slice(0, 1);
}

function subcommandOf(args: readonly string[]): string {
  return (
    args.find(
      (arg, index) => !/^([-+]|workspace$)/.test(arg) && !LEADING_OPTION.test(args[index - 1] ?? ""),
    ) ?? ""
  );
}
