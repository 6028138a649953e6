/** The function behind each command. Each returns what `--json` prints, and loads only when it runs. */
import type { Machine } from "../machine.ts";
import type { CommandName } from "./table.ts";

const ACTIONS = {
  new: async () => (await import("./new.ts")).create,
  add: async () => (await import("./add.ts")).add,
  done: async () => (await import("./mark.ts")).done,
  start: async () => (await import("./mark.ts")).start,
  block: async () => (await import("./mark.ts")).block,
  skip: async () => (await import("./mark.ts")).skip,
  reopen: async () => (await import("./mark.ts")).reopen,
  edit: async () => (await import("./rearrange.ts")).edit,
  move: async () => (await import("./rearrange.ts")).move,
  remove: async () => (await import("./rearrange.ts")).remove,
  undo: async () => (await import("./undo.ts")).undo,
  note: async () => (await import("./note.ts")).note,
  use: async () => (await import("./use.ts")).use,
  verify: async () => (await import("./verify.ts")).verify,
  archive: async () => (await import("./archive.ts")).archive,
  gate: async () => (await import("./gate.ts")).gate,
  status: async () => (await import("./status.ts")).status,
  statusline: async () => (await import("./statusline.ts")).statusline,
  list: async () => (await import("./list.ts")).list,
  log: async () => (await import("./log.ts")).log,
  search: async () => (await import("./search.ts")).search,
  resume: async () => (await import("./resume.ts")).resume,
  recite: async () => (await import("./recite.ts")).recite,
  forget: async () => (await import("./forget.ts")).forget,
} satisfies Partial<Record<CommandName, unknown>>;

export type ActionName = keyof typeof ACTIONS;

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

type Action<Name extends ActionName> = Awaited<ReturnType<(typeof ACTIONS)[Name]>>;
export type InputOf<Name extends ActionName> = Parameters<Action<Name>>[1];
export type ResultOf<Name extends ActionName> = Awaited<ReturnType<Action<Name>>>;

export async function runAction<Name extends ActionName>(
  machine: Machine,
  name: Name,
  input: InputOf<Name>,
): Promise<ResultOf<Name>> {
  // TypeScript cannot tie a looked-up function to its key.
  const action = (await ACTIONS[name]()) as (machine: Machine, input: unknown) => Promise<ResultOf<Name>>;
  try {
    return await action(machine, input);
  } catch (error) {
    throw (await import("./held-names.ts")).withoutHeldNames(machine, error);
  }
}
