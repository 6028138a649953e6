import { posix } from "node:path";
import type { Channel } from "../../hosts/conventions.ts";
import type { Spot } from "../report.ts";

/** Stands in a text for whatever is only known at run time. It doubles as the glob character. */
export const ANY = "*";

/** Where a field of a hook's JSON reply goes. */
export type Outlet = Channel | "user";

/** Something that a value may contain, and where it came in. */
export interface Cargo {
  /**
   * `payload` is the event that the host sends, and `result` is the tool's result within it. `opaque` is
   * output of something that was not followed. `wording` marks a reply field, whatever it holds.
   */
  readonly kind: "file" | "web" | "payload" | "result" | "opaque" | "wording";
  /** The path of a file, or the name of a program or field. */
  readonly name: string;
  readonly at?: Spot;
  readonly outlet?: Outlet;
}

export interface Arguments {
  readonly values: readonly Value[];
  readonly named: ReadonlyMap<string, Value>;
}

/** An object, list, function or module of a script. */
export interface Thing {
  readonly fields: Map<string, Value>;
  readonly items: Value[];
  readonly call?: (args: Arguments) => Value;
  /** The dotted name of something from outside the tree, such as `process.stdout`. */
  readonly external?: string;
  /** Takes whatever is stored or written into it, as an open file does. */
  readonly absorb?: (value: Value) => void;
}

/** Everything that an expression might evaluate to. */
export interface Value {
  readonly texts: readonly string[];
  readonly cargo: readonly Cargo[];
  readonly things: readonly Thing[];
  /** The reply field that is still open at the end of the text, as in `{"reason": "`. */
  readonly ends?: Outlet | "closed" | undefined;
}

const MAX_ALTERNATIVES = 16;
const MAX_TEXT = 300;

export const NOTHING: Value = { texts: [], cargo: [], things: [] };
export const UNKNOWN: Value = { ...NOTHING, texts: [ANY] };

const OUTLETS = new Map<string, Outlet>([
  ["additionalContext", "context"],
  ["additional_context", "context"],
  ["reason", "reason"],
  ["permissionDecisionReason", "reason"],
  ["agent_message", "reason"],
  ["followup_message", "reason"],
  ["systemMessage", "user"],
  ["user_message", "user"],
  ["stopReason", "user"],
]);
const REPLY_FIELD = new RegExp(
  `(?:[{,]|^\\s*(?="))\\s*\\\\?["']?(${[...OUTLETS.keys()].join("|")})\\\\?["']?\\s*:`,
  "gm",
);

export function literal(text: string): Value {
  const fields = text.includes(":") ? [...text.matchAll(REPLY_FIELD)] : [];
  const last = fields.at(-1);
  const closed = text.includes("}", last?.index);
  return {
    texts: [text],
    cargo: fields.flatMap(([, name = ""]) => inField(name, NOTHING)),
    things: [],
    ends: closed ? "closed" : OUTLETS.get(last?.[1] ?? ""),
  };
}

export const carrying = (cargo: readonly Cargo[]): Value => ({ ...UNKNOWN, cargo });

export function thing(parts: Partial<Thing> = {}): Value {
  return { ...NOTHING, things: [{ fields: new Map(), items: [], ...parts }] };
}

export const list = (items: readonly Value[]): Value => thing({ items: [...items] });

/** The text, when there is exactly one and all of it is known. */
export function constant({ texts }: Value = NOTHING): string | undefined {
  return texts.length === 1 && !texts[0]?.includes(ANY) ? texts[0] : undefined;
}

export const isKnown = ({ texts }: Value): boolean =>
  texts.length > 0 && !texts.some((text) => text.includes(ANY));

export function either(...values: readonly Value[]): Value {
  return values.reduce((a, b) => {
    if (a === NOTHING || a === b) return b;
    if (b === NOTHING) return a;
    return {
      texts: fewest([...a.texts, ...b.texts]),
      cargo: merge(a.cargo, b.cargo),
      things: [...new Set([...a.things, ...b.things])].slice(0, MAX_ALTERNATIVES),
      ends: b.ends ?? a.ends,
    };
  }, NOTHING);
}

/** One piece of output after another. Their texts stay apart, as the lines of a list of paths do. */
export function followedBy(a: Value, b: Value): Value {
  return either(a, a.ends && a.ends !== "closed" ? { ...b, cargo: routed(b.cargo, a.ends) } : b);
}

export function concat(...values: readonly Value[]): Value {
  const [first = literal(""), ...rest] = values.map(asText);
  return rest.reduce((a, b) => {
    const texts = a.texts.flatMap((left) => b.texts.map((right) => left + right));
    return { ...followedBy(a, b), texts: texts.length > 1 ? fewest(texts.map(clip)) : texts };
  }, first);
}

export function mapTexts(value: Value, change: (text: string) => string): Value {
  return { ...value, texts: fewest(value.texts.map((text) => change(text))) };
}

export function joinPaths(...parts: readonly Value[]): Value {
  const joined = concat(...parts.flatMap((part, index) => (index > 0 ? [literal("/"), part] : [part])));
  return mapTexts(joined, posix.normalize);
}

export const parentOf = (path: Value): Value =>
  mapTexts(path, (text) => (text === ANY ? ANY : posix.dirname(text)));

/** The value as it would be printed: what its objects hold comes along, marked by reply field. */
export function asText(value: Value): Value {
  if (value.things.length === 0) return value.texts.length > 0 ? value : { ...value, texts: [ANY] };
  const texts = value.texts.length > 0 ? value.texts : [ANY];
  return { texts, cargo: contents(value, new Set()), things: [] };
}

/** The result of an unknown operation, which may hold anything that went in. */
export const blend = (...values: readonly Value[]): Value =>
  carrying(values.map((value) => asText(value).cargo).reduce(merge, []));

function contents({ cargo, things }: Value, seen: Set<Thing>): readonly Cargo[] {
  let all = cargo;
  for (const each of things) {
    if (seen.has(each)) continue;
    seen.add(each);
    for (const item of each.items) all = merge(all, contents(item, seen));
    for (const [name, field] of each.fields) all = merge(all, inField(name, carrying(contents(field, seen))));
  }
  return all;
}

function inField(name: string, { cargo }: Value): readonly Cargo[] {
  const outlet = OUTLETS.get(name);
  if (!outlet) return cargo;
  // The outermost field decides, since inner ones are only data by then.
  return [...cargo.map((each) => ({ ...each, outlet })), { kind: "wording", name, outlet }];
}

const routed = (cargo: readonly Cargo[], outlet: Outlet) => cargo.map((each) => ({ outlet, ...each }));

/** What is left once fields are picked out of parsed JSON. Of the host's event, only a tool's result matters. */
export function picked(cargo: readonly Cargo[], fields: string): readonly Cargo[] {
  const isResult = /tool_?(response|output|result)/i.test(fields);
  return cargo.flatMap((each) => {
    if (each.kind !== "payload") return [each];
    return isResult ? [{ ...each, kind: "result" as const }] : [];
  });
}

function merge(a: readonly Cargo[], b: readonly Cargo[]): readonly Cargo[] {
  if (a.length === 0 || a === b) return b;
  const added = b.filter(
    (y) => !a.some((x) => x.name === y.name && x.kind === y.kind && x.outlet === y.outlet),
  );
  return added.length > 0 ? [...a, ...added] : a;
}

function fewest(texts: readonly string[]): readonly string[] {
  const distinct = [...new Set(texts)];
  return distinct.length > MAX_ALTERNATIVES ? [...distinct.slice(0, MAX_ALTERNATIVES - 1), ANY] : distinct;
}

const clip = (text: string) =>
  text.length > MAX_TEXT ? text.slice(0, MAX_TEXT / 2) + ANY + text.slice(1 - MAX_TEXT / 2) : text;
