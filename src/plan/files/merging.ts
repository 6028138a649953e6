/** Tells git how to merge plans. Two branches add their notes at the same spot, which git would call a conflict. */
import { spawnSync } from "node:child_process";
import {
  accessSync,
  appendFileSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { bestEffort, ifPresent } from "../../error.ts";
import { keyOf } from "../../key.ts";
import { type Machine, shellWord, stateDir } from "../../machine.ts";
import {
  FINDINGS_FILE,
  PLAN_FILE,
  PLAN_FILES,
  PLANNING_DIR,
  type Place,
  PROGRESS_FILE,
  ROOT_ID,
  SIDE_FILE,
} from "./project.ts";
import { mayTrack, type Repository } from "./repository.ts";

const DRIVER = "plankeep";
const HEADING = "# plankeep: plans in ";
/** Rules that an earlier version wrote may name git's own `union`. */
const RULES = new RegExp(
  `(?:\\r?\\n)?${HEADING}.*\\r?\\n(?:/[^ \\n]*(?:${[...PLAN_FILES, SIDE_FILE].join("|")}) merge=(?:${DRIVER}|union)\\r?\\n)*`,
  "g",
);

/** Fails unless, in every conflict, both sides only added lines, and none of them is a task, a phase or a field. */
const ONLY_NOTES = [
  "/^<<<<<<< /{side=1;next}",
  "/^[|][|][|][|][|][|][|] /{side=2;next}",
  "side&&/^=======/{side=1;next}",
  "/^>>>>>>> /{side=0}",
  "side==2||side&&/^[^[:alpha:]]*[[].[]]|^###|Phase [0-9]+:|Status:|Check:/{exit 1}",
].join(" ");

/** Only once git tracks a plan. It changes no tracked file, so that no check goes stale and no diff grows. */
export function teachGitToMerge(machine: Machine, { root, id }: Place, repository: Repository): void {
  const { top, commonDir } = repository;
  const { config, attributes } = settingsIn(commonDir);
  const project = `/${relative(top, root).replaceAll(sep, "/")}/`
    .replace("//", "/")
    .replace(/[\s"*[\\]/g, "?");
  const [folder, names] =
    id === ROOT_ID ? [project, PLAN_FILES] : [`${project}${PLANNING_DIR}/**/`, [...PLAN_FILES, SIDE_FILE]];
  const heading = `${HEADING}${folder}\n`;
  const note = join(notesDir(machine), keyOf(machine.home + commonDir));
  // A sandbox may keep git's folder from us. Git then reports a conflict, and nothing is lost.
  bestEffort(() => {
    const hasDriver = existsSync(note) && textOf(config).includes(basename(note));
    const hasRules = textOf(attributes)
      .replaceAll("\r", "")
      .includes(Buffer.from(heading).toString("latin1"));
    if ((hasDriver && hasRules) || !mayTrack(repository, id === ROOT_ID ? PLAN_FILE : `${PLANNING_DIR}/`))
      return;
    accessSync(config, constants.W_OK);
    mkdirSync(dirname(note), { recursive: true, mode: 0o700 });
    writeFileSync(note, commonDir, { mode: 0o600 });
    configure(machine, commonDir, `merge.${DRIVER}.driver`, driver(shellWord(machine, note)));
    if (hasRules) return;
    mkdirSync(dirname(attributes), { recursive: true });
    appendFileSync(
      attributes,
      `\n${heading}${names.map((name) => `${folder}${name} merge=${DRIVER}\n`).join("")}`,
    );
  });
}

/** The git folders that private state has a note of. */
export function taughtGitDirs(machine: Machine): string[] {
  const names = ifPresent(() => readdirSync(notesDir(machine))) ?? [];
  return names.map((name) => readFileSync(join(notesDir(machine), name), "utf8"));
}

/** The files in a git folder that have settings of ours. */
export function mergeSettingsIn(commonDir: string): string[] {
  const { config, attributes } = settingsIn(commonDir);
  return [
    ...(textOf(config).includes(`[merge "${DRIVER}"]`) ? [config] : []),
    ...(textOf(attributes).includes(HEADING) ? [attributes] : []),
  ];
}

export function removeMergeSettings(machine: Machine, commonDir: string): void {
  const { attributes } = settingsIn(commonDir);
  const text = textOf(attributes);
  const theirs = text.replace(RULES, (rules, at: number) => {
    // The line break that we added may be all that parts two lines of theirs.
    const partsTheirs = /[^\n]/.test(text[at - 1] ?? "") && text.slice(at + rules.length).replace(RULES, "");
    return partsTheirs ? rules.slice(0, rules.indexOf(HEADING)) : "";
  });
  if (theirs === "" && text !== "") rmSync(attributes);
  else if (theirs !== text) writeFileSync(attributes, theirs, "latin1");
  configure(machine, commonDir, "--remove-section", `merge.${DRIVER}`);
}

/** It needs only the tools that git itself needs. Once `note` has gone with private state, it is git's plain merge. */
function driver(note: string): string {
  const journal = `*${FINDINGS_FILE}|*${PROGRESS_FILE}) both=--union;;`;
  const plan = `*) git merge-file -p --diff3 %A %O %B | awk '${ONLY_NOTES}' && both="--union --diff3";;`;
  return [
    "both=",
    `test -e ${note.replaceAll("%", "%%")} && case %P in ${journal} ${plan} esac`,
    "git merge-file $both --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1",
  ].join("; ");
}

function configure({ env }: Machine, commonDir: string, ...args: string[]): void {
  // Windows would otherwise look for git in the project first.
  const options = { cwd: commonDir, env: { ...env, NoDefaultCurrentDirectoryInExePath: "1" } };
  spawnSync("git", ["config", "--file", settingsIn(commonDir).config, ...args], options);
}

function settingsIn(commonDir: string): { config: string; attributes: string } {
  return { config: join(commonDir, "config"), attributes: join(commonDir, "info", "attributes") };
}

function notesDir(machine: Machine): string {
  return join(stateDir(machine), "merging");
}

/** Git reads its settings as bytes, and Latin-1 gives every byte back. */
function textOf(file: string): string {
  return ifPresent(() => readFileSync(file, "latin1")) ?? "";
}
