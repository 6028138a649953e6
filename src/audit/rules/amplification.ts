// Joins a source, a store and a sink.

import type { Document } from "../documents.ts";
import type { Hook } from "../hooks.ts";
import { isInstructionFile, reaches } from "../layout.ts";
import { globMatches, isSpecific, samePath, upwards } from "../paths.ts";
import {
  type Finding,
  type Flow,
  rank,
  type Severity,
  type Source,
  type Spot,
  type Store,
  spotOf,
} from "../report.ts";
import { loaded, type Recital } from "../sinks.ts";
import { settingsSources, WEB_TOOLS } from "../sources.ts";
import { type Mention, mentionsIn } from "../stores.ts";
import type { Survey } from "../survey.ts";
import { TREE } from "../trace/process.ts";
import { folderOf } from "../tree.ts";

/** A way for outside content to get into a file. */
interface Inflow {
  readonly source: Source;
  readonly store: Store;
  /** Whether the two stand in different documents, which may never be used together. */
  readonly apart?: boolean;
}

export function amplification(survey: Survey): Finding[] {
  const flows = survey.recitals.flatMap((recital) =>
    [...byAgent(survey, recital), ...byHook(survey, recital)].map((inflow) => ({
      key: `${recital.at.file}\0${upwards(recital.path).find(isSpecific)}`,
      weight: Number(inflow.apart === true) + Number(!recital.sink.delivered) / 2,
      found: finding(recital.at, { ...inflow, sink: recital.sink }),
    })),
  );

  // One finding for each declaring file and store: the worst, and of those, the surest.
  flows.sort((a, b) => rank(a.found.severity) - rank(b.found.severity) || a.weight - b.weight);
  const worst = new Map<string, Finding>();
  for (const { key, found } of flows) if (!worst.has(key)) worst.set(key, found);
  return [...worst.values(), ...survey.documents.flatMap((document) => intoInstructions(survey, document))];
}

function byAgent(survey: Survey, recital: Recital): Inflow[] {
  const { owner, place } = recital;
  const together = survey.documents.filter((each) => reaches(each.place, place));
  const sourcesOf = (document: Document) => survey.sources.get(document) ?? [];
  // A link between separate documents is a guess, so it is made only from a web tool to a page of text.
  const elsewhere = isPage(recital.path)
    ? together.flatMap(sourcesOf).find(({ preApproved, via }) => preApproved && via === "web")
    : undefined;
  // Settings and instruction files apply to every conversation.
  const always = [
    ...survey.configs
      .filter(
        (each) =>
          each.place.root === place.root &&
          (!place.folder || !each.place.folder || each.place.folder === place.folder),
      )
      .flatMap(settingsSources),
    ...together
      .filter(
        ({ kind, file, place }) =>
          kind === "instructions" && (place.folder || folderOf(file.path) === place.root),
      )
      .flatMap(sourcesOf),
  ];

  return (owner ? [owner] : together).flatMap((document) => {
    const near = [...sourcesOf(document), ...always];
    const source = near.find(({ preApproved }) => preApproved) ?? near[0] ?? elsewhere;
    if (!source) return [];
    const mentions = mentionsIn(document).filter((mention) => names(survey, document, mention, recital.path));
    // A skill that names the very file that its own hook prints is taken to write it, unless it says otherwise.
    const isOwnHook = owner && recital.at.line < owner.file.spot(owner.front.end).line;
    const store = mentions.find(({ isOrder }) => isOrder) ?? (isOwnHook ? mentions[0] : undefined);
    return store ? { source, store: storeOf(store), apart: near.length === 0 } : [];
  });
}

/** As opposed to settings and state, of which a hook mostly prints a flag or a number. */
const isPage = (path: string) => /(\.mdx?|\.txt|\*)$/.test(path);

function names({ tree }: Survey, { file }: Document, mention: Mention, read: string): boolean {
  if (!samePath(mention.path, read) || (mention.path.endsWith("/*") && !isPage(read))) return false;
  const shipped = read.slice(TREE.length);
  if (!read.startsWith(TREE) || !tree.has(shipped)) return true;
  // A file that ships with the hook is the author's own text, unless the order is about that very file.
  return (
    shipped !== file.path &&
    !/skill\.md$/i.test(shipped) &&
    (shipped.startsWith(folderOf(file.path)) || shipped.endsWith(mention.path.replace(/^\*\//, "")))
  );
}

/** A hook that stores a tool's result or a download needs no help from the agent. */
function byHook({ declarations }: Survey, { path, at }: Recital): Inflow[] {
  const hooks = declarations.flatMap((each) => each.hooks).filter((hook) => hook.at.file === at.file);
  return hooks.flatMap((hook) =>
    hook.writes
      .filter((write) => samePath(write.path, path))
      .flatMap((write) => {
        const store = {
          ...write.at,
          path: write.path.replace(TREE, ""),
          detail: `the ${hook.event} hook writes it`,
        };
        return write.cargo.flatMap(({ kind, name, at: origin = hook.at }): Inflow | [] => {
          if (kind === "web")
            return {
              store,
              source: { ...origin, via: "shell", preApproved: true, detail: `a hook downloads with ${name}` },
            };
          const tool = kind === "result" || kind === "payload" ? webToolSeenBy(hook) : undefined;
          return tool
            ? {
                store,
                source: {
                  ...hook.at,
                  via: "web",
                  preApproved: false,
                  detail: `a hook is handed the result of ${tool}`,
                },
              }
            : [];
        });
      }),
  );
}

function webToolSeenBy({ event, matcher }: Hook): string | undefined {
  if (!/^(PostToolUse|PostToolBatch|AfterTool|afterMCPExecution)$/i.test(event)) return undefined;
  const names = matcher.split("|").map((each) => each.replace(/[()^$]/g, "").replace(/\.\*/g, "*") || "*");
  const web = WEB_TOOLS.find((tool) => names.some((name) => globMatches(name, tool)));
  return web ?? names.find((name) => name.startsWith("mcp__"));
}

function intoInstructions(survey: Survey, document: Document): Finding[] {
  const source = survey.sources.get(document)?.[0];
  if (!source || document.kind === "instructions") return [];
  const store = mentionsIn(document).find(
    ({ isOrder, path, file }) => isOrder && file === document.file.path && isInstructionFile(path),
  );
  if (!store) return [];
  const sink = loaded(spotOf(store), "it is an instruction file, loaded into every later conversation");
  return [finding(store, { source, store: storeOf(store), sink })];
}

const storeOf = ({ file, line, path, detail }: Mention): Store => ({ file, line, path, detail });

function finding(at: Spot, { apart, ...flow }: Inflow & Flow): Finding {
  const { source, store, sink } = flow;
  const severity: Severity = apart
    ? "low"
    : source.preApproved && sink.repeats
      ? "high"
      : source.preApproved || sink.repeats
        ? "medium"
        : "low";
  const unasked = source.preApproved && !apart ? ", taken in without asking," : "";
  const condition = apart
    ? " The source and the store are in separate files, so both must be used in one conversation."
    : "";
  return {
    rule: "amplification",
    severity,
    ...spotOf(at),
    message: `Outside content${unasked} can be written to ${store.path}, which is put back into context ${sink.repeats ? "again and again" : "later"}.${condition}`,
    fix: `Keep outside content in a file that nothing prints or loads, and put only reviewed text from ${store.path} into context.${source.preApproved ? " Have the user asked before outside content comes in." : ""}`,
    flow,
  };
}
