// The first two legs of a flow, joined: the ways in which outside content gets into a given file.
import type { Document } from "./documents.ts";
import type { Declaration, Hook } from "./hooks.ts";
import { type Place, reaches } from "./layout.ts";
import { globMatches, isPage, samePath } from "./paths.ts";
import { isEnglish } from "./prose.ts";
import type { Source, Store } from "./report.ts";
import type { Recital } from "./sinks.ts";
import { settingsSources, WEB_TOOLS } from "./sources.ts";
import { type Mention, mentionsIn } from "./stores.ts";
import type { Survey } from "./survey.ts";
import { TREE } from "./trace/process.ts";
import type { Cargo } from "./trace/value.ts";
import { folderOf } from "./tree.ts";

export interface Inflow {
  readonly source: Source;
  readonly store: Store;
  /** Whether the two stand in different documents, which may never be used together. */
  readonly apart: boolean;
}

/** What is installed beside a sink. */
interface Neighbourhood {
  readonly documents: readonly Document[];
  /** What settings pre-approve for every conversation. */
  readonly always: readonly Source[];
  /** The strongest source in any of the files. */
  readonly anywhere: Source | undefined;
}

const strongest = (sources: readonly Source[]) =>
  sources.find(({ preApproved }) => preApproved) ?? sources[0];

export class Inflows {
  readonly #neighbourhoods = new Map<string, Neighbourhood>();
  readonly #byHooks: readonly (Inflow & { readonly declaredIn: string })[];

  constructor(private readonly survey: Survey) {
    this.#byHooks = survey.declarations.flatMap(writtenByHooks);
  }

  into(recital: Recital): Inflow[] {
    const { path, at } = recital;
    const byHooks = this.#byHooks.filter(
      ({ declaredIn, store }) => declaredIn === at.file && samePath(store.path, path),
    );
    return [...this.#byAgent(recital), ...byHooks];
  }

  #byAgent(recital: Recital): Inflow[] {
    const { owner, place, path, at } = recital;
    const { tree } = this.survey;
    const { documents, always, anywhere } = this.#around(place);
    // A skill that names the very file that its own hook prints is taken to write it, unless it says otherwise.
    const isOwnHook = owner && at.line < owner.file.spot(owner.front.end).line;
    // A link between separate documents is a guess, so it is made only to a page of text that the agent creates.
    const mayGuess =
      (isOwnHook || !owner) && isPage(path) && !tree.has(place.root + path.replace(/^\*\//, ""));
    return (owner ? [owner] : documents).flatMap((document) => {
      const near = strongest([...this.#sourcesOf(document), ...always]);
      if (!near && isOwnHook && !isEnglish(document.file)) {
        tree.note(document.file.spot(0), "It is not in English, so an order to fetch may have been missed.");
      }
      const source = near ?? (mayGuess ? anywhere : undefined);
      if (!source) return [];
      const mentions = mentionsIn(document).filter(
        (each) => (near || !each.isFolder) && this.#names(document, each, path),
      );
      const mention = mentions.find(({ isOrder }) => isOrder) ?? (isOwnHook ? mentions[0] : undefined);
      return mention ? { source, store: mention.store, apart: !near } : [];
    });
  }

  #names({ file }: Document, { store: { path }, isFolder }: Mention, read: string): boolean {
    if (!samePath(path, read) || (isFolder && !isPage(read))) return false;
    const shipped = read.slice(TREE.length);
    if (!read.startsWith(TREE) || !this.survey.tree.has(shipped)) return true;
    // A file that ships with the hook is the author's own text, unless the order is about that very file.
    const isMeant = shipped.startsWith(folderOf(file.path)) || shipped.endsWith(path.replace(/^\*\//, ""));
    return isMeant && shipped !== file.path && !shipped.endsWith("SKILL.md");
  }

  readonly #sourcesOf = (document: Document) => this.survey.sources.get(document) ?? [];

  #around(place: Place): Neighbourhood {
    const key = place.root + (place.folder ?? "");
    const known = this.#neighbourhoods.get(key);
    if (known) return known;
    const documents = this.survey.documents.filter((each) => reaches(each.place, place));
    const configs = this.survey.configs.filter(
      (each) => reaches(each.place, place) || reaches(place, each.place),
    );
    const settings = configs.flatMap(settingsSources);
    const web = documents.flatMap(this.#sourcesOf).filter(({ via }) => via === "web");
    const always = settings.filter(({ preApproved }) => preApproved);
    const around = { documents, always, anywhere: strongest([...web, ...settings]) };
    this.#neighbourhoods.set(key, around);
    return around;
  }
}

/** A hook that stores a tool's result or a download needs no help from the agent. */
function writtenByHooks({ hooks }: Declaration) {
  return hooks.flatMap((hook) =>
    hook.writes.flatMap(({ path, cargo, at }) => {
      const source = strongest(cargo.flatMap((each) => sourceIn(hook, each) ?? []));
      const store = { ...at, path: path.replace(TREE, ""), detail: `the ${hook.event} hook writes it` };
      return source ? { source, store, apart: false, declaredIn: hook.at.file } : [];
    }),
  );
}

function sourceIn(hook: Hook, { kind, name, at = hook.at }: Cargo): Source | undefined {
  if (kind === "web")
    return { ...at, via: "shell", preApproved: true, detail: `a hook downloads with ${name}` };
  const tool = kind === "result" || kind === "payload" ? outsideToolSeenBy(hook) : undefined;
  if (!tool) return undefined;
  const via = tool.startsWith("mcp__") ? "mcp" : "web";
  return { ...hook.at, via, preApproved: false, detail: `a hook is handed the result of ${tool}` };
}

function outsideToolSeenBy({ event, matcher }: Hook): string | undefined {
  if (!/^(PostToolUse|PostToolBatch|AfterTool|afterMCPExecution)$/i.test(event)) return undefined;
  // The matcher is a stranger's regular expression, so it is read as a list of globs and never compiled.
  const globs = matcher.split("|").map((each) => each.replace(/[()^$]|\.(?=\*)/g, "") || "*");
  return (
    WEB_TOOLS.find((tool) => globs.some((glob) => globMatches(glob, tool))) ??
    globs.find((glob) => glob.startsWith("mcp__"))
  );
}
