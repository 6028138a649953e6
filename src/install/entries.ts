/** Puts our entries into a config and takes them out, keeping a receipt of what is ours. */
import { isDeepStrictEqual } from "node:util";
import { fields } from "../hosts/payload.ts";
import { type Entry, listItem } from "../hosts/setup.ts";
import { keyOf } from "../key.ts";
import { type ConfigFile, isTable, unusable } from "./config-file.ts";
import { valueAt } from "./format.ts";

export interface Receipt {
  /** What we added. An equal entry that was the user's already is not in here, and stays. */
  readonly added: readonly Entry[];
  readonly created: boolean;
  /** Gives back the exact text from before, as long as the file still has this key. It copies no secrets. */
  readonly undo?: { readonly key: string; readonly splices: readonly Splice[] };
}

interface Splice {
  readonly at: number;
  readonly length: number;
  readonly was: string;
}

/** A hook that runs our program or calls our server is ours, whichever version wrote it and however it was edited. */
const OUR_HOOK =
  /plankeep[\\/]+(dist[\\/]+hook\.cjs|bin\W+plankeep(\.cmd)?\W+hook\b)|"server":"plankeep(-project)?"/;

export function withEntries(
  config: ConfigFile,
  declared: readonly Entry[],
  receipt: Receipt | undefined,
): { text: string; receipt: Receipt } {
  const wanted = declared.map((entry) => withTheirKeys(config, entry));
  const restored = undone(config.text, receipt);
  const base = restored ?? config.text;
  const { text: renewed, entries: replaced } = renewedInPlace(config, base, wanted);
  let text = without(config, renewed, staleIn(config, renewed, wanted, receipt));
  const isUndoable = text === base && (restored !== undefined || receipt === undefined);
  const added =
    restored === undefined ? (receipt?.added ?? []).filter((entry) => includes(wanted, entry)) : [];
  added.push(...replaced.filter((entry) => !includes(added, entry)));
  const splices: Splice[] = [];
  for (const entry of wanted) {
    if (has(config, text, entry)) continue;
    const next = config.format.add(text, entry);
    if (!has(config, next, entry)) throw unusable(config.path, `${entry.path.join(".")} could not be added`);
    splices.unshift(spliceBetween(text, next));
    if (!includes(added, entry)) added.push(entry);
    text = next;
  }
  const undo = isUndoable ? { key: keyOf(text), splices } : text === config.text ? receipt?.undo : undefined;
  return { text, receipt: { added, created: receipt?.created ?? !config.exists, undo } };
}

/** `undefined` when the file was ours alone, and should go. */
export function withoutEntries(
  config: ConfigFile,
  declared: readonly Entry[],
  receipt: Receipt | undefined,
): string | undefined {
  const base = undone(config.text, receipt) ?? config.text;
  const ours = receipt?.added ?? declared;
  const text = without(config, base, [...strays(config, base, declared), ...ours]);
  const isEmpty = /^\s*(\{\s*\})?\s*$/.test(text);
  return isEmpty && (receipt?.created || !config.exists) ? undefined : text;
}

/** Codex trusts hooks by position, so moving one of ours to the end would stop the user's own that follow it. */
function renewedInPlace(
  config: ConfigFile,
  base: string,
  wanted: readonly Entry[],
): { text: string; entries: Entry[] } {
  let text = base;
  const entries: Entry[] = [];
  for (const entry of wanted.filter(({ inList }) => inList)) {
    const items = valueAt(config.format.parse(text), entry.path);
    const isOutdated = (item: unknown) => isWhollyOurs(item) && !includes(wanted, listItem(entry.path, item));
    const index = Array.isArray(items) && !has(config, text, entry) ? items.findIndex(isOutdated) : -1;
    if (index < 0 || !config.format.replace) continue;
    text = config.format.replace(text, [...entry.path, index], entry.value);
    entries.push(entry);
  }
  return { text, entries };
}

/** Settings that the user has added to a table of ours stay. */
function withTheirKeys({ format, text }: ConfigFile, entry: Entry): Entry {
  const found = valueAt(format.parse(text), entry.path);
  return isTable(found) && !entry.inList ? { ...entry, value: { ...found, ...fields(entry.value) } } : entry;
}

function undone(text: string, receipt: Receipt | undefined): string | undefined {
  if (receipt?.undo?.key !== keyOf(text)) return undefined;
  return receipt.undo.splices.reduce(
    (now, { at, length, was }) => now.slice(0, at) + was + now.slice(at + length),
    text,
  );
}

function staleIn(config: ConfigFile, text: string, wanted: readonly Entry[], receipt?: Receipt): Entry[] {
  const replaced = (entry: Entry) =>
    wanted.some(({ path }) => !entry.inList && isDeepStrictEqual(path, entry.path));
  const retired = (receipt?.added ?? []).filter((entry) => !replaced(entry));
  return [...strays(config, text, wanted), ...retired].filter((entry) => !includes(wanted, entry));
}

/** What stands in the places that we use, and is plainly ours. */
function strays(config: ConfigFile, text: string, declared: readonly Entry[]): Entry[] {
  const data = config.format.parse(text);
  return declared.flatMap(({ path, inList }): Entry[] => {
    const found = valueAt(data, path);
    if (!inList) return found === undefined ? [] : [{ path, value: found }];
    const items: unknown[] = Array.isArray(found) ? found : [];
    // From a group that the user has put a hook of their own in, only ours goes, while its index still holds.
    const shared = items.flatMap((item, index) => {
      const hooks = Object.values(fields(fields(item).hooks));
      return hooks.every(isOurs)
        ? []
        : hooks.filter(isOurs).map((hook) => listItem([...path, index, "hooks"], hook));
    });
    const whole = items.filter(isWhollyOurs);
    return [...shared, ...whole.map((item) => listItem(path, item))];
  });
}

function isWhollyOurs(item: unknown): boolean {
  return isOurs(item) && Object.values(fields(fields(item).hooks)).every(isOurs);
}

function isOurs(hook: unknown): boolean {
  return OUR_HOOK.test(JSON.stringify(hook));
}

function without({ format }: ConfigFile, text: string, entries: readonly Entry[]): string {
  let result = text;
  for (const { path, value, inList } of entries) {
    const found = valueAt(format.parse(result), path);
    const index = Array.isArray(found) ? found.findIndex((item) => same(item, value)) : -1;
    // A key that is not named for us, such as `version`, may be needed by what the user has added since.
    const isNamedForUs = path.some((key) => String(key).startsWith("plankeep"));
    if (inList ? index < 0 : found === undefined || !isNamedForUs) continue;
    result = format.remove(result, inList ? [...path, index] : path);
  }
  return result;
}

function has({ format, path: file }: ConfigFile, text: string, { path, value, inList }: Entry): boolean {
  const data = format.parse(text);
  for (const depth of path.keys()) {
    const parent = valueAt(data, path.slice(0, depth));
    if (parent !== undefined && !isTable(parent)) throw unusable(file, `${path[depth - 1]} is not an object`);
  }
  const found = valueAt(data, path);
  if (!inList || found === undefined) return found !== undefined;
  if (!Array.isArray(found)) throw unusable(file, `${path.join(".")} is not a list`);
  return found.some((item) => same(item, value));
}

function includes(entries: readonly Entry[], { path, value }: Entry): boolean {
  return entries.some((entry) => same([entry.path, entry.value], [path, value]));
}

/** Cloning evens out the prototypes that parsers differ in. */
function same(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}

function spliceBetween(before: string, after: string): Splice {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head += 1;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return { at: head, length: after.length - head - tail, was: before.slice(head, before.length - tail) };
}
