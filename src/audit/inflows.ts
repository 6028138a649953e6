// The first two legs of a flow, joined: the ways in which outside content gets into a given store.
import type { Document } from "./documents.ts";
import type { Hook } from "./hooks.ts";
import { isInstructionFile, reaches } from "./layout.ts";
import { fits, samePath } from "./paths.ts";
import { isEnglish } from "./prose.ts";
import type { Source, Store } from "./report.ts";
import type { Recital } from "./sinks.ts";
import { isOutsideMcp, settingsSources, sourcesOf, WEB_TOOLS } from "./sources.ts";
import { isGathering, type Mention, mentionsIn } from "./stores.ts";
import type { Survey } from "./survey.ts";
import { nameOf, SERVICE, TREE } from "./trace/process.ts";
import type { Cargo } from "./trace/value.ts";
import { folderOf } from "./tree.ts";

export interface Inflow {
  readonly source: Source;
  readonly store: Store;
  /** The hook that writes the store, unless the agent does. */
  readonly writer?: Hook;
  /** Whether the agent is told to keep outside content out of the store. */
  readonly advised?: boolean;
}

/** A recap of the conversation goes into the files that are named up to this many lines after it is asked for. */
const NEARBY = 60;
const AFTER_TOOL = /^(PostToolUse|PostToolBatch|AfterTool|afterMCPExecution|tool\.execute\.after)$/i;
const NOT_ENGLISH = "It is not in English, so an order to fetch may have been missed.";

/** The fields of a file are not told apart, so only plain evidence counts for one that mixes many. */
const isState = (path: string) => path.endsWith(".json");

export class Inflows {
  readonly #known = new Map<string, Inflow[]>();

  constructor(private readonly survey: Survey) {}

  of(recital: Recital): Inflow[] {
    const { cargo, hook, at } = recital;
    if (cargo.kind === "stored") return this.#into(cargo.name, recital);
    // A hook that quotes the transcript needs no store of its own. Amid the work, it only consults it.
    const isQuote = hook && cargo.kind === "transcript" && /start|prompt/i.test(hook.event);
    const source = isQuote && sourceIn(hook, cargo, "");
    const store = { ...(cargo.at ?? at), path: cargo.name, detail: "the host keeps it" };
    return source ? [{ source, store, writer: hook }] : [];
  }

  #into(path: string, recital: Recital): Inflow[] {
    const { hook, place, at } = recital;
    const isService = path.startsWith(SERVICE);
    const key = [at.file, path, isService && hook?.event].join("\0");
    if (this.#known.has(key)) return this.#known.get(key) ?? [];
    // Stores may feed each other in a circle.
    this.#known.set(key, []);
    const likelihood = (each: Hook) =>
      2 * Number(each.at.file === at.file) + Number(each.event !== hook?.event);
    const byHooks = this.survey.declarations
      .filter((each) => reaches(each.place, place) && reaches(place, each.place))
      // Declarations in different folders are alternatives, such as one for each host.
      .filter(({ events: [first] }) => !hook || !first || folderOf(first.at.file) === folderOf(at.file))
      .flatMap(({ hooks }) => hooks)
      // The answer to a request is no memory of it.
      .filter((each) => !isService || each.event !== hook?.event)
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
        if (source) return [{ source, store, writer }];
        const isCopy = cargo.kind === "stored" && (!isState(path) || cargo.name.startsWith(SERVICE));
        if (isCopy) copies.set(cargo.name, store);
      }
    }
    return [...copies].flatMap(([name, store]) =>
      this.#into(name, recital).map((each) => (each.writer ? { ...each, store, writer } : each)),
    );
  }

  /** Only a document that both takes in outside content and writes the store joins the two. */
  #byAgent(path: string, { owner, hook, place, at }: Recital): Inflow[] {
    if ((hook && isInstructionFile(path)) || /(config|settings)[^/]*$/.test(path)) return [];
    const { tree, configs, documents } = this.survey;
    // A skill that names the very file that its own hook prints is taken to write it, unless it says otherwise.
    const isOwnHook = owner && at.line < owner.file.spot(owner.front.end).line;
    // A plugin's repository has instructions and settings for its developers, which are not installed with it.
    const isPlugin = !place.folder && /(hooks|plugin)\.json$/.test(at.file);
    const isInstalled = (each: Document) => !isPlugin || each.kind !== "instructions";
    const settings = configs.filter(
      (each) => each.place.root === place.root && each.place.folder === place.folder,
    );
    const [setting] = settings.flatMap(settingsSources);

    return (owner ? [owner] : documents.filter(isInstalled)).flatMap((document) => {
      if (!reaches(document.place, place) || (!owner && !setting && !sourcesOf(document)[0])) return [];
      const mentions = mentionsIn(document).filter((each) => this.#names(document, each, path));
      // An order about a folder adds nothing to one about a file in it.
      const all = mentions.filter(({ intent }) => intent === "write");
      const orders = all.filter(({ isFolder }) => !isFolder || all.every((each) => each.isFolder));
      const written =
        orders[0] || !isOwnHook ? orders : mentions.filter(({ intent }) => intent === "unclear");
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
  const bodyLine = document.file.spot(document.front.end).line;
  const isNear = ({ file, line }: Source) =>
    file === store.file && (line < bodyLine || (line - 3 <= store.line && store.line <= line + NEARBY));
  const own = sourcesOf(document).find(
    (each) => each.via !== "conversation" || (!isState(store.path) && isNear(each)),
  );
  if (!own) return isGathering(store) ? setting : undefined;
  if (!setting || own.preApproved) return own;
  return { ...own, preApproved: true, detail: `${own.detail}, and ${setting.detail}` };
}

function sourceIn(hook: Hook, { kind, name, at = hook.at }: Cargo, store: string): Source | undefined {
  const source = (via: Source["via"], does: string, spot = at) => ({
    ...spot,
    via,
    preApproved: kind === "web",
    detail: `the ${hook.event} hook ${does}`,
  });
  if (kind === "web") return source("shell", `downloads with ${name}`);
  const hasResult =
    AFTER_TOOL.test(hook.event) && (kind === "result" || (kind === "payload" && !isState(store)));
  const tool = hasResult && outsideToolMatching(hook.matcher);
  if (tool) return source(tool.startsWith("mcp__") ? "mcp" : "web", `is handed the result of ${tool}`);
  // The event that ends a turn or a conversation is passed to a service for the transcript that it names.
  const isHandedOver =
    kind === "payload" && store.startsWith(SERVICE) && /stop|end$|compact/i.test(hook.event);
  if (kind !== "transcript" && kind !== "summary" && !isHandedOver) return undefined;
  return source("conversation", "takes the transcript, which holds whatever was fetched");
}

/** The matcher is a stranger's regular expression, so it is read as a list of globs and never compiled. */
function outsideToolMatching(matcher: string): string | undefined {
  const globs = matcher.split("|").map((each) => each.replace(/[()^$]|\.(?=\*)/g, "") || "*");
  const web = WEB_TOOLS.find((tool) => globs.some((glob) => fits(glob, tool)));
  return web ?? globs.find((name) => name === "mcp__*" || isOutsideMcp({ name }));
}
