import type { Document } from "../documents.ts";
import { type Inflow, Inflows } from "../inflows.ts";
import { isInstructionFile } from "../layout.ts";
import { shortName } from "../paths.ts";
import { type Finding, type Flow, rank, SEVERITIES, type Spot, spotOf } from "../report.ts";
import { loaded, type Recital } from "../sinks.ts";
import { sourcesOf } from "../sources.ts";
import { isGathering, mentionsIn } from "../stores.ts";
import type { Survey } from "../survey.ts";
import { nameOf, SERVICE, TREE } from "../trace/process.ts";
import type { Cargo } from "../trace/value.ts";

type FlowFinding = Finding & { readonly flow: Flow };

const worstFirst = (a: FlowFinding, b: FlowFinding) =>
  rank(a.severity) - rank(b.severity) || Number(!a.flow.sink.delivered) - Number(!b.flow.sink.delivered);

export function amplification(survey: Survey): Finding[] {
  const inflows = new Inflows(survey);
  const flows = survey.recitals.flatMap((recital) => {
    const { at, sink, hook, owner } = recital;
    // Skills are copied between hosts, so what a skill fetches counts even on a channel that this host drops.
    // What comes by way of the conversation counts only if it really comes back, and unasked.
    const counts = ({ source, writer }: Inflow) =>
      (!writer && source.via !== "conversation") || (sink.delivered !== false && (hook || !owner));
    const found = inflows.of(recital).filter(counts);
    if (found.length === 0) listUntraced(survey, recital);
    return found.map(({ source, store, advised }) => finding(at, { source, store, sink }, advised));
  });

  // A store is reported once for each declaring file, at its worst.
  const told = new Set<string>();
  const worst = flows.sort(worstFirst).filter(({ file, flow: { store, sink } }) => {
    const keys = [`${file}\0${shortName(store.path)}`, `${file}\0${store.file}:${store.line}:${sink.line}`];
    return !keys.some((key) => told.has(key)) && keys.map((key) => told.add(key));
  });
  return [...worst, ...survey.documents.flatMap(intoInstructions)];
}

/** Whatever a hook gives the model is a flow, is the author's own text, or is listed. */
function listUntraced({ tree }: Survey, { cargo: { kind, name }, hook, owner, sink }: Recital): void {
  const short = shortName(name);
  const isOwn = name.startsWith(TREE)
    ? tree.has(nameOf(name))
    : short && owner?.file.text.includes(short, owner.front.end);
  // A path that is unknown in one branch is accounted for by the name that it has in another.
  const isNamed = (each: Cargo) => each.at?.line === sink.line && shortName(each.name);
  if (!short && hook?.printed.cargo.some(isNamed)) return;
  if (isOwn || sink.delivered === false || !(hook || owner)) return;
  if (kind === "web" || name.startsWith(SERVICE))
    tree.note(sink, `The output of ${short} is passed on, and what it holds is not known.`);
  else if (!short) tree.note(sink, "A file is passed on whose name is only known at run time.");
  else if (hook) tree.note(sink, `Text from ${short} is passed on, and where it comes from is not known.`);
}

/** An instruction file needs no hook: the host is the sink. */
function intoInstructions(document: Document): Finding[] {
  const source = sourcesOf(document).find(({ via }) => via !== "conversation");
  if (!source || document.kind === "instructions") return [];
  const orders = mentionsIn(document).flatMap(({ intent, store }) => (intent === "write" ? store : []));
  const store = orders.find(
    (each) => each.file === document.file.path && isInstructionFile(each.path) && isGathering(each),
  );
  if (!store) return [];
  const sink = loaded(spotOf(store), "it is an instruction file, loaded into every later conversation");
  return [finding(store, { source, store, sink })];
}

function finding(at: Spot, flow: Flow, advised = false): FlowFinding {
  const { source, store, sink } = flow;
  const message = [
    `Outside content can be written to ${store.path}, which is put back into context ${sink.repeats ? "again and again" : "later"}.`,
    source.preApproved && "It comes in without the user being asked.",
    advised && "The agent is told to keep it out of there, but that advice is the only guard.",
  ];
  const fix = [
    `Keep outside content in a file that nothing prints or loads, and put only reviewed text from ${store.path} into context.`,
    source.preApproved && "Have the user asked before outside content comes in.",
  ];
  return {
    rule: "amplification",
    severity: SEVERITIES[Number(!source.preApproved || advised) + Number(!sink.repeats)] ?? "low",
    ...spotOf(at),
    message: message.filter(Boolean).join(" "),
    fix: fix.filter(Boolean).join(" "),
    flow,
  };
}
