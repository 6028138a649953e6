// The first two legs of a flow, joined: the ways in which outside content gets into a given store.
import { type Document, documentsBeside } from "./documents.ts";
import type { Hook } from "./hooks.ts";
import { isInstructionFile, isSamePlace, reaches } from "./layout.ts";
import { likelyInflow } from "./likely.ts";
import { samePath } from "./paths.ts";
import { isEnglish } from "./prose.ts";
import { type Inflow, type Source, type Store, sourceAt } from "./report.ts";
import { AFTER_TOOL, CAPTURES, type Recital } from "./sinks.ts";
import { outsideToolMatching, settingsSources, sourcesOf } from "./sources.ts";
import { isGathering, type Mention, mentionsIn } from "./stores.ts";
import type { Survey } from "./survey.ts";
import { nameOf, SERVICE, TREE } from "./trace/process.ts";
import type { Cargo } from "./trace/value.ts";
import { folderOf } from "./tree.ts";

/** A recap of the conversation goes into the files that are named up to this many lines after it is asked for. */
const NEARBY = 60;
const PUBLIC_SERVER = /^\/@service\/the server .*\.[a-z]+$/;
const NOT_ENGLISH = "It is not in English, so an order to fetch may have been missed.";

/** The fields of a file are not told apart, so only plain evidence counts for one that mixes many. */
const isState = (path: string) => path.endsWith(".json");

export class Inflows {
  readonly #known = new Map<string, Inflow[]>();

  constructor(private readonly survey: Survey) {}

  of(recital: Recital): Inflow[] {
    const { cargo, hook, at } = recital;
    if (cargo.kind === "stored") {
      const traced = this.#into(cargo.name, recital);
      return traced[0] ? traced : [likelyInflow(this.survey, cargo.name, recital) ?? []].flat();
    }
    // A hook that quotes the transcript needs no store of its own. Amid the work, it only consults it.
    const isQuote = hook && cargo.kind === "transcript" && /start|prompt/i.test(hook.event);
    const source = isQuote && sourceIn(hook, cargo, "");
    const store = { ...(cargo.at ?? at), path: cargo.name, detail: "the host keeps it" };
    return source ? [{ source, store, byHook: true }] : [];
  }

  #into(path: string, recital: Recital): Inflow[] {
    const { hook, place, at } = recital;
    const isService = path.startsWith(SERVICE);
    const isConsulted = /stop/i.test(hook?.event ?? "") && !isInstructionFile(path);
    const key = [at.file, path, (isService || isConsulted) && hook?.event].join("\0");
    if (this.#known.has(key)) return this.#known.get(key) ?? [];
    // Stores may feed each other in a circle.
    this.#known.set(key, []);
    const likelihood = (each: Hook) =>
      2 * Number(each.at.file === at.file) + Number(CAPTURES.test(each.event));
    const byHooks = this.survey.declarations
      .filter((each) => reaches(each.place, place) && reaches(place, each.place))
      // Declarations in different folders are alternatives, such as one for each host.
      .filter(({ events: [first] }) => !hook || !first || folderOf(first.at.file) === folderOf(at.file))
      .flatMap(({ hooks }) => hooks)
      // The answer to a request is no memory of it, and a stop hook only consults its own notes.
      .filter((each) => each.event !== hook?.event || !(isService || isConsulted))
      .sort((a, b) => likelihood(b) - likelihood(a))
      .flatMap((each) => this.#byHook(each, path, recital).slice(0, 3));
    const inflows = [...byHooks, ...(isService ? [] : this.#byAgent(path, recital))];
    this.#known.set(key, inflows);
    return inflows;
  }

  #byHook(writer: Hook, path: string, recital: Recital): Inflow[] {
    const copies = new Map<string, Store>();
    for (const write of writer.writes) {
      if (path.startsWith(SERVICE) ? write.path !== path : !samePath(write.path, path)) continue;
      const store = { ...write.at, path: nameOf(write.path), detail: `the ${writer.event} hook writes it` };
      for (const cargo of write.cargo) {
        const source = sourceIn(writer, cargo, path);
        if (source) return [{ source, store, byHook: true }];
        const isCopy = cargo.kind === "stored" && (!isState(path) || cargo.name.startsWith(SERVICE));
        if (isCopy) copies.set(cargo.name, store);
      }
    }
    // A data file that is filled from a service is only its cache.
    const cache = isState(path) && ({ doubt: "possible" } as const);
    return [...copies].flatMap(([name, store]) =>
      this.#into(name, recital).map((each) => (each.byHook ? { ...each, store, ...cache } : each)),
    );
  }

  /** Only a document that both takes in outside content and writes the store joins the two. */
  #byAgent(path: string, recital: Recital): Inflow[] {
    const { owner, hook, place, at } = recital;
    if ((hook && isInstructionFile(path)) || /(config|settings)[^/]*$/.test(path)) return [];
    const { tree, configs, documents } = this.survey;
    // A skill that names the very file that its own hook prints is taken to write it, unless it says otherwise.
    const isOwnHook = owner && at.line < owner.file.spot(owner.front.end).line;
    const [setting] = configs.filter((each) => isSamePlace(each.place, place)).flatMap(settingsSources);

    return documentsBeside(documents, recital).flatMap((document) => {
      if (!owner && !setting && !sourcesOf(document)[0]) return [];
      const mentions = mentionsIn(document).filter((each) => this.#names(document, each, path));
      // An order about a folder adds nothing to one about a file in it.
      const all = mentions.filter(({ intent }) => intent === "write");
      const orders = all.filter(({ isFolder }) => !isFolder || all.every((each) => each.isFolder));
      const isPlain = orders[0] || (!isOwnHook && isEnglish(document.file));
      const written = isPlain ? orders : mentions.filter(({ intent }) => intent === "unclear");
      const guards = (each: Mention) =>
        each.confines && (each.intent === "forbid") === mentions.includes(each);
      return written.flatMap(({ store }) => {
        const source = sourceFor(document, store, setting);
        if (!source && !isEnglish(document.file)) tree.note(document.file.spot(0), NOT_ENGLISH);
        return source ? { source, store, advised: mentionsIn(document).some(guards) } : [];
      });
    });
  }

  #names({ file }: Document, { store: { path }, isFolder }: Mention, read: string): boolean {
    if (!samePath(path, read) || (isFolder && !/\*(\.mdx?|\.txt)?$/.test(read))) return false;
    const shipped = nameOf(read);
    if (!read.startsWith(TREE) || !this.survey.tree.has(shipped)) return true;
    // A file that ships with the hook is the author's own text, unless the order is about that very file.
    const isMeant = shipped.startsWith(folderOf(file.path)) || shipped.endsWith(path.replace(/^\*\//, ""));
    return isMeant && shipped !== file.path && !shipped.endsWith("SKILL.md");
  }
}

/** What brings outside content to an order to write. `setting` pre-approves it for every conversation. */
function sourceFor(document: Document, store: Store, setting: Source | undefined): Source | undefined {
  // What a document says of itself in its front matter holds for all of it.
  const body = Math.max(2, document.file.spot(document.front.end).line);
  const isNear = ({ file, line }: Source) =>
    file === store.file && (line < body || (line - 3 <= store.line && store.line <= line + NEARBY));
  const holds = (each: Source) => each.via !== "conversation" || (!isState(store.path) && isNear(each));
  const own = sourcesOf(document).find(holds);
  if (!own) return isGathering(store) ? setting : undefined;
  if (!setting || own.preApproved) return own;
  return { ...own, preApproved: true, detail: `${own.detail}, and ${setting.detail}` };
}

function sourceIn({ event, matcher, at: declared }: Hook, cargo: Cargo, store: string): Source | undefined {
  const { kind, name, at = declared } = cargo;
  const source = (via: Source["via"], does: string) => sourceAt(at, via, `the ${event} hook ${does}`);
  const isDownload = kind === "web" || (PUBLIC_SERVER.test(name) && /\.(md|txt)$/.test(store));
  if (isDownload) return { ...source("shell", `downloads (${nameOf(name)})`), preApproved: true };
  const hasResult = AFTER_TOOL.test(event) && (kind === "result" || (kind === "payload" && !isState(store)));
  const tool = hasResult && outsideToolMatching(matcher);
  const via = tool === "Bash" ? "shell" : String(tool).startsWith("mcp__") ? "mcp" : "web";
  if (tool) return source(via, `is handed the result of ${tool}`);
  if (kind !== "transcript" && kind !== "summary") return undefined;
  return source("conversation", "takes the transcript, which holds whatever was fetched");
}
