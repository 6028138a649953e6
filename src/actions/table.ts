/** What is known of each command without running it. Hooks import this, so it imports nothing. `run.ts` has the work. */

/** `plan` is the goal, rules, phases, tasks, reasons and checks. `notes` are the decisions and errors. */
export type StoredText = "plan" | "notes" | "findings" | "log";

export interface Command {
  /** It can change a plan's files, or which plan is in use. */
  readonly updates: boolean;
  /** It only keeps the books, so hosts are told to allow it without asking. */
  readonly bookkeeping: boolean;
  /** The stored text that it can print. */
  readonly prints: readonly StoredText[];
  /** Without `--plan` it prints from every plan, and not only from the one in use. */
  readonly spansPlans?: boolean;
}

const UPDATE: Command = { updates: true, bookkeeping: true, prints: ["plan"] };
const REPORT: Command = { updates: false, bookkeeping: true, prints: ["plan"] };
const EVERYTHING = ["plan", "notes", "findings", "log"] as const;

const TABLE = {
  new: UPDATE,
  add: UPDATE,
  done: UPDATE,
  start: UPDATE,
  block: UPDATE,
  skip: UPDATE,
  reopen: UPDATE,
  edit: UPDATE,
  move: UPDATE,
  remove: UPDATE,
  undo: { ...UPDATE, prints: ["plan", "notes"] },
  note: { ...UPDATE, prints: [] },
  use: UPDATE,
  verify: { ...UPDATE, bookkeeping: false },
  archive: { updates: true, bookkeeping: false, prints: [] },
  gate: { updates: true, bookkeeping: false, prints: [] },
  status: REPORT,
  statusline: { ...REPORT, bookkeeping: false },
  list: { ...REPORT, spansPlans: true },
  log: { ...REPORT, prints: ["log"] },
  search: { ...REPORT, prints: EVERYTHING, spansPlans: true },
  resume: { ...REPORT, prints: EVERYTHING },
  recite: REPORT,
  approve: { updates: true, bookkeeping: false, prints: ["plan", "notes"] },
  forget: { updates: false, bookkeeping: false, prints: [] },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof TABLE;

export const COMMANDS: Readonly<Record<CommandName, Command>> = TABLE;

function isCommand(name: string | undefined): name is CommandName {
  return name !== undefined && Object.hasOwn(COMMANDS, name);
}

export function commandsWhere(holds: (command: Command) => boolean): CommandName[] {
  return (Object.keys(COMMANDS) as CommandName[]).filter((name) => holds(COMMANDS[name]));
}

export interface Option {
  /** With its dashes, as in `--plan`. */
  readonly name: string;
  readonly value?: string;
}

/** The words after `plankeep`, sorted out. */
export interface CommandLine extends Command {
  readonly name: CommandName;
  readonly options: readonly Option[];
  /** For `verify`, the command that it runs. */
  readonly positionals: readonly string[];
  /** The id or path that names a plan: `--plan`, or the operand of `use` and `archive`. For `new`, a name to give. */
  readonly plan?: string;
  /** What `--from` or `--file` reads. `-` is standard input. */
  readonly file?: string;
  /** It only prints its help. */
  readonly help: boolean;
}

const TAKES_VALUE = /^--(?:plan|from|file|phase|check|note|source|limit|before|after|port)$/;
/** Any other word is text, even if it starts with a dash, as `-1 turns it off` and `--force is unsafe` do. */
const OPTION = /^(-[a-z]+|--[a-z][a-z-]*)(?:=(.*))?$/is;

/** The CLI reads its own command line with this too, so a hook and the command cannot disagree. */
export function readCommandLine([name, ...words]: readonly string[]): CommandLine | undefined {
  if (!isCommand(name)) return undefined;
  const options: Option[] = [];
  const positionals: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, option, attached] = OPTION.exec(word) ?? [];
    if (word === "--") positionals.push(...words.splice(0));
    // PowerShell drops `--` on the way to a script, so the command that `verify` runs takes the rest without it.
    else if (option === undefined) positionals.push(word, ...(name === "verify" ? words.splice(0) : []));
    else
      options.push({
        name: option,
        value: attached ?? (TAKES_VALUE.test(option) ? words.shift() : undefined),
      });
  }
  const given = (...names: string[]) => options.find((option) => names.includes(option.name));
  const operand = name === "use" || name === "archive" ? positionals[0] : undefined;
  return {
    ...COMMANDS[name],
    name,
    options,
    positionals,
    plan: operand ?? given("--plan")?.value,
    file: given("--from", "--file")?.value,
    help: given("--help", "-h") !== undefined,
  };
}
