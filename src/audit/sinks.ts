// The third leg of a flow: whatever puts a file back into context.
import { posix } from "node:path";
import type { Channel, EventFacts } from "../hosts/conventions.ts";
import type { Host } from "../hosts/host.ts";
import type { Document } from "./documents.ts";
import type { Config, Declaration, Hook } from "./hooks.ts";
import { isInstructionFile, type Place } from "./layout.ts";
import { isSpecific, upwards } from "./paths.ts";
import { fenceAt } from "./prose.ts";
import type { Sink, Spot } from "./report.ts";
import { strings } from "./structured.ts";
import { traceCommand } from "./trace/index.ts";
import { TREE } from "./trace/process.ts";
import type { Cargo } from "./trace/value.ts";
import { folderOf, type Tree } from "./tree.ts";

/** A sink, with the file that it reads. */
export interface Recital {
  readonly path: string;
  readonly sink: Sink;
  /** Where it is declared. */
  readonly at: Spot;
  readonly place: Place;
  /** The document that has to be in use for it to fire, if one has to be. */
  readonly owner?: Document | undefined;
}

export const CHANNEL_NAMES: Record<Channel, string> = {
  stdout: "plain output",
  context: "added context",
  reason: "the reason for a block",
};

export function factsOf({ conventions }: Host, event: string): EventFacts | undefined {
  return Object.hasOwn(conventions.events, event) ? conventions.events[event] : undefined;
}

export function delivery(
  { hosts, owner, inProcess }: Declaration,
  event: string,
  channel: Channel,
): Pick<Sink, "delivered" | "delivery"> {
  const running = hosts.filter(({ conventions }) => !owner || conventions.runsFrontMatterHooks);
  const what = `${CHANNEL_NAMES[channel]} from ${event}`;
  const delivering = running.find((host) => factsOf(host, event)?.delivers.includes(channel));
  if (delivering) return { delivered: true, delivery: `${delivering.name} gives ${what} to the model.` };
  const dropping = !inProcess && running.find((host) => factsOf(host, event));
  if (dropping) return { delivered: false, delivery: `${dropping.name} does not give ${what} to the model.` };
  if (hosts[0] && running.length === 0)
    return { delivered: false, delivery: `${hosts[0].name} does not run hooks from front matter.` };
  return { delivered: null, delivery: `It is not known whether the host gives ${what} to the model.` };
}

/** The files in what a hook prints. What cannot be named becomes a gap. */
function filesIn(tree: Tree, cargo: readonly Cargo[]): (Cargo & { at: Spot })[] {
  return cargo.flatMap(({ at, ...each }) => {
    if (!at || each.outlet === "user") return [];
    if (each.kind === "opaque")
      tree.note(at, `The output of ${each.name} is passed on, and what it holds is not known.`);
    if (each.kind !== "file") return [];
    if (upwards(each.name).some(isSpecific)) return { ...each, at };
    const hasName = cargo.some(
      (other) =>
        other.at?.line === at.line && other.at.file === at.file && upwards(other.name).some(isSpecific),
    );
    return (
      (hasName ? undefined : tree.note(at, "A file is passed on whose name is only known at run time.")) ?? []
    );
  });
}

export function hookRecitals(
  tree: Tree,
  declaration: Declaration,
  { event, at, printed, writes }: Hook,
): Recital[] {
  const { hosts, place, owner } = declaration;
  const facts = hosts.map((host) => factsOf(host, event)).find(Boolean);
  const recurs = facts?.repeats ?? !/session|setup|spawn|compact|compress/i.test(event);
  const direct = filesIn(tree, printed.cargo).map(({ name, at: read, outlet = "stdout" }) => {
    const channel = outlet as Channel;
    // A stop can be refused turn after turn, but the reason for refusing a tool or a prompt is seldom given.
    const repeats = recurs && (channel !== "reason" || /stop|afteragent/i.test(event));
    const detail = `${repeats ? "every" : "the"} ${event} hook prints it as ${CHANNEL_NAMES[channel]}`;
    return {
      path: name,
      at,
      place,
      owner,
      sink: { ...read, detail, repeats, ...delivery(declaration, event, channel) },
    };
  });
  const copied = writes
    .filter(({ path }) => isInstructionFile(path))
    .flatMap((write) => {
      const sink = loaded(write.at, `the ${event} hook copies it into ${posix.basename(write.path)}`, recurs);
      return filesIn(tree, write.cargo)
        .filter(({ name }) => name !== write.path)
        .map(({ name }) => ({ path: name, at, place, owner, sink }));
    });
  return [...direct, ...copied];
}

export function loaded(at: Spot, detail: string, repeats = false): Sink {
  return { ...at, detail, repeats, delivered: true, delivery: "The host loads it without being asked." };
}

/** Files pulled in by `@path` in instructions and commands, and by `` !`command` `` in skills and commands. */
export function documentRecitals(tree: Tree, document: Document): Recital[] {
  const { kind, file, place } = document;
  const owner = kind === "instructions" ? undefined : document;
  const name = posix.basename(file.path);
  // An example of Markdown is shown, not acted on.
  const live = (pattern: RegExp) =>
    [...file.text.matchAll(pattern)].filter(
      ({ index }) => !/^(markdown|md|ya?ml)$/.test(fenceAt(file, index) ?? ""),
    );
  const mayImport = kind === "instructions" || kind === "command";
  const imports = (mayImport ? live(/(?<=^|\s)@([\w.~/-]+\.\w+)/g) : []).map(({ 1: written = "", index }) => {
    const [at, beside] = [file.spot(index), posix.join(folderOf(file.path), written)];
    const path = owner && tree.has(beside) ? TREE + beside : written;
    return { path, at, place, owner, sink: loaded(at, `${name} imports it`) };
  });
  const commands = (owner ? live(/(?<=^|\s)!`([^`\n]+)`/g) : []).flatMap(({ 1: command = "", index }) => {
    const at = file.spot(index);
    const { printed } = traceCommand(
      tree,
      { at, event: "", root: place.root, skill: folderOf(file.path) },
      command,
    );
    const detail = `a command prints it whenever the ${kind} is used`;
    return filesIn(tree, printed.cargo).map((read) => ({
      path: read.name,
      at,
      place,
      owner,
      sink: loaded(read.at, detail),
    }));
  });
  return [...imports, ...commands];
}

/** OpenCode and Kilo Code read the files under `instructions` again at every step. */
export function configRecitals({ path: config, data, spot, place }: Config): Recital[] {
  if (!/(opencode|kilo)\.jsonc?$/.test(config)) return [];
  const at = spot("instructions");
  return strings(data.instructions).map((path) => ({
    path,
    at,
    place,
    sink: loaded(at, "it is read as instructions at every step", true),
  }));
}
