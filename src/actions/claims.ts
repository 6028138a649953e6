/**
 * Where an agent's shell does not name its conversation, the hook before a call claims the plankeep commands in it,
 * and each command then looks for its claim. Only hooks write, so this works in a sandbox too.
 */
import { existsSync } from "node:fs";
import { keyOf } from "../key.ts";
import type { Agent, Machine } from "../machine.ts";
import { HOUR } from "../state/prune.ts";
import { filesIn, ownerDir, readRecord, recordFile, removeRecord, writeRecord } from "../state/records.ts";

interface Claim {
  readonly conversation: string;
  /** How each command begins. It is kept as a key, since an argument may be a secret. */
  readonly openings: readonly Opening[];
  /** When it lapses, should no hook withdraw it. */
  readonly until: number;
  /** The call may go on after its result, and after its turn. */
  readonly background: boolean;
}

interface Opening {
  readonly length: number;
  readonly key: string;
}

/** One folder holds everyone's claims, since only the run can tell which project a command will enter. */
const OWNER = "claims";
/** A word that a shell may turn into something else. PowerShell drops `--`. */
const UNSETTLED = /[$`*?[{~\\"]|^--$|^$/;

/** `call` tells a conversation's parallel calls apart. `commands` has the arguments of each plankeep command in it. */
export function claimCall(
  machine: Machine,
  conversation: string,
  call: string,
  commands: readonly (readonly string[])[],
  background: boolean,
): void {
  dropClaims(machine, ({ until }) => until < machine.now());
  const openings = commands.map((words) => {
    const unsettled = words.findIndex((word) => UNSETTLED.test(word));
    return openingOf(words, unsettled < 0 ? words.length : unsettled);
  });
  const claim = { conversation, openings, until: machine.now() + HOUR, background };
  writeRecord<Claim>(claimFile(machine, conversation, call), claim);
}

/** Withdraws the claim of a call that has ended, or with no `call` all that the conversation's turn has left. */
export function withdrawClaims(machine: Machine, conversation: string, call?: string): void {
  const only = call && claimFile(machine, conversation, call);
  dropClaims(
    machine,
    (claim, file) => claim.conversation === conversation && !claim.background && (!only || file === only),
  );
}

/** Whose command this is. A shell's own word stands, unless it names a conversation that no hook has met. */
export function identified(machine: Machine, shell: Agent, args: readonly string[]): Agent {
  const named = shell.conversation;
  if (named !== undefined && existsSync(recordFile(machine, "conversation", named))) return shell;
  const claimants = claimantsOf(machine, args);
  if (claimants.length > 1) return { kind: "agent", rivals: claimants };
  return { kind: "agent", conversation: claimants[0] ?? named };
}

function claimantsOf(machine: Machine, args: readonly string[]): string[] {
  const fits = ({ length, key }: Opening) => openingOf(args, length).key === key;
  const claims = claimFiles(machine).flatMap((file) => readRecord<Claim>(file) ?? []);
  const fitting = claims.filter(({ until, openings }) => until >= machine.now() && openings.some(fits));
  return [...new Set(fitting.map(({ conversation }) => conversation))];
}

function dropClaims(machine: Machine, isOver: (claim: Claim, file: string) => boolean): void {
  for (const file of claimFiles(machine)) {
    const claim = readRecord<Claim>(file);
    if (claim && isOver(claim, file)) removeRecord(file);
  }
}

function openingOf(words: readonly string[], length: number): Opening {
  return { length, key: keyOf(JSON.stringify(words.slice(0, length))) };
}

function claimFile(machine: Machine, conversation: string, call: string): string {
  return recordFile(machine, "claim", OWNER, `${conversation} ${call}`);
}

function claimFiles(machine: Machine): string[] {
  return filesIn(ownerDir(machine, "claim", OWNER));
}
