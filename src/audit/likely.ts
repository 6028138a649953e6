// Much that fills a store cannot be traced: an MCP server, a background agent, a compiled program, an agent under
// orders. So a plugin that takes in the conversation is taken to put it into the memory that its hooks give back.
import { documentsBeside, pagesOf } from "./documents.ts";
import type { Hook } from "./hooks.ts";
import { tellingName } from "./paths.ts";
import { type Inflow, type Source, spotOf } from "./report.ts";
import { AFTER_TOOL, CAPTURES, OPENS, type Recital } from "./sinks.ts";
import { outsideToolMatching, readsIn, recapsIn, sourcesOf } from "./sources.ts";
import type { Survey } from "./survey.ts";
import { remembered, type TextFile } from "./text-file.ts";
import { nameOf, SERVICE, TREE } from "./trace/process.ts";
import { DATABASE, UNSEEN, WRITING_SQL } from "./trace/services.ts";

const MEMORY =
  /(?<![a-z])(memor(y|ie)|re(member|call|collection)|lesson|learn(ing|ed)|insight|knowledge|observation|decision|brain|fact)s?$/i;
/** A page of such a name is a memory too, but a data file may only hold counters and flags. */
const RECORD =
  /(summar(y|ie)|hand-?o(ff|ver)|journal|diary|daily|context|session|progress|working|checkpoint|snapshot|history|recap|(dev|work)log|digest|ledger)s?$/i;
const DATA_STORE = /a database|mem|recall|brain|db\b|sql|\borm\b|peewee|prisma|chroma|qdrant|redis/i;
const PURPOSE = /\b(memor[yi]|remember|recall|hand-?off|(across|between) sessions|compaction)|记忆|記憶/i;
const INTRODUCTIONS = ["README.md", ".claude-plugin/plugin.json", "package.json"];
const DETAIL = "it is taken to be the plugin's memory, though the write was not traced";

/** A file that reads the conversation at the end of a turn, or else orders a recap of it. */
type Intake = { readonly file: TextFile; readonly source: Source; readonly reads?: boolean };

export function likelyInflow(survey: Survey, path: string, recital: Recital): Inflow | undefined {
  const [{ tree }, { hook, sink, place }] = [survey, recital];
  const isConfig = /config|settings|package/.test(path + sink.file) && !/\.md$|^\/@service/.test(path);
  const isShipped = path.startsWith(TREE) && tree.has(nameOf(path));
  // The reason for a block seldom quotes more of a memory than its counts.
  if (!hook || isConfig || isShipped || recital.cargo.outlet === "reason") return undefined;
  const hooks = survey.declarations.flatMap((each) => (each.place.root === place.root ? each.hooks : []));
  const name = path.startsWith(SERVICE) ? undefined : tellingName(nameOf(path));
  const [isPage, isData] = [/\.(mdx?|txt)$|\*$/.test(path), /\.(jsonl?|ya?ml)$/.test(path)];
  const isRecord = name && ((isPage && RECORD.test(name)) || ((isPage || isData) && MEMORY.test(name)));
  const isMemory = name ? isRecord : DATA_STORE.test(path);
  if (!isMemory && !(name ? isPage : OPENS.test(hook.event) && isOwn(path, hooks))) return undefined;

  const namedAt = remembered(({ text }: TextFile) => (name ? text.indexOf(name) : text.search(WRITING_SQL)));
  const isOrdered = ({ source, reads }: Intake) => !reads && source.detail.includes(`${name}.`);
  const fileWeight = (each: Intake) => 4 * Number(isOrdered(each)) + 2 * Number(namedAt(each.file) >= 0);
  const weight = (each: Intake) => (name ? fileWeight(each) : serviceWeight(each)) + Number(!!each.reads);
  const [best] = intakesFor(survey, recital, hooks).sort((a, b) => weight(b) - weight(a));
  if (!best || weight(best) < 0) return undefined;
  // Short of an order that names it, two of three have to hold. A page of any other name needs that order.
  const introductions = INTRODUCTIONS.map((file) => tree.skim(place.root + file) ?? tree.skim(file));
  const saysSo = introductions.some((file) => PURPOSE.test(file?.text.slice(0, 1500) ?? ""));
  const signs = [isMemory, weight(best) > 1, saysSo && (isMemory || !name)].filter(Boolean);
  if (signs.length < 2 && !isOrdered(best)) return undefined;
  const at = namedAt(best.file) < 0 ? spotOf(sink) : best.file.spot(namedAt(best.file));
  const doubt = name || (best.reads && nameOf(path) === DATABASE) ? "likely" : "possible";
  return { source: best.source, store: { ...at, path: nameOf(path), detail: DETAIL }, doubt };
}

/** Code tells how a service is filled. Of documents, only one that is all about the recap does. */
const serviceWeight = ({ file: { path }, source: { line, detail }, reads }: Intake): number =>
  path.endsWith(".md") && line > 4 ? -1 : 2 * Number(reads || /memor/i.test(detail));

/** Whether a service is the plugin's own, rather than some tool that it uses: it is called when a turn ends, too. */
function isOwn(path: string, hooks: readonly Hook[]): boolean {
  const cargo = hooks.flatMap(({ event, printed }) => (CAPTURES.test(event) ? printed.cargo : []));
  if (path.includes("`") && cargo.some(({ name }) => name === path)) return !/\.(ps1|cmd|bat)`/.test(path);
  return path.endsWith(UNSEEN) || /server|\.(go|rs|rb|cpp|[cm]?js)`/.test(path);
}

/** A hook that was followed to its end, and stores nothing of the conversation, only consults it. */
function mayKeep({ event, matcher, isWhole, writes }: Hook): boolean {
  const stores = writes.some(({ cargo }) => cargo.some(({ kind }) => /transcript|summary|result/.test(kind)));
  const sees = CAPTURES.test(event) || (AFTER_TOOL.test(event) && !!outsideToolMatching(matcher));
  return sees && (!isWhole || stores);
}

const known = remembered((_: Survey) => new Map<string, Intake[]>());

function intakesFor(survey: Survey, recital: Recital, hooks: readonly Hook[]): Intake[] {
  const inDocuments = documentsBeside(survey.documents, recital).flatMap((document) => {
    const recaps = sourcesOf(document).filter(({ via }) => via === "conversation");
    return pagesOf(document).flatMap((file) => recaps.map((source) => ({ file, source })));
  });
  const [byRoot, { root }] = [known(survey), recital.place];
  byRoot.set(root, byRoot.get(root) ?? intakesInCode(survey, root, hooks));
  return inDocuments.concat(byRoot.get(root) ?? []);
}

function intakesInCode({ tree, declarations }: Survey, root: string, hooks: readonly Hook[]): Intake[] {
  // A repository's only plugin may be built from code that lies outside its folder.
  const isAlone = declarations.every(({ place }) => place.root === root || place.root === "");
  const prompts = tree.files.filter((path) => /(templates?|prompts?)\/.*\.md$/.test(path));
  const others = [...tree.code, ...prompts].filter((path) => isAlone || path.startsWith(root));
  return [...new Set([...hooks.flatMap(({ files }) => [...files]), ...others])].flatMap((path) => {
    const [file, runs] = [tree.skim(path), hooks.filter(({ files }) => files.has(path))];
    if (!file) return [];
    const mayRead = runs[0] ? runs.some(mayKeep) : /hook|captur|transcri|session/i.test(path);
    const mayOrder = runs[0] || /hook|prompt|mcp|tool|template|server|index/i.test(path);
    const reads = (mayRead ? readsIn(file) : []).map((source) => ({ file, source, reads: true }));
    return [...reads, ...(mayOrder ? recapsIn(file) : []).map((source) => ({ file, source }))];
  });
}
