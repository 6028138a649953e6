import type { Document } from "../documents.ts";
import { type Inflow, Inflows } from "../inflows.ts";
import { isInstructionFile } from "../layout.ts";
import { isSpecific, upwards } from "../paths.ts";
import { type Finding, rank, SEVERITIES, type Sink, type Spot, type Store, spotOf } from "../report.ts";
import { loaded } from "../sinks.ts";
import { mentionsIn } from "../stores.ts";
import type { Survey } from "../survey.ts";

const GATHERED = /learn|lesson|finding|result|summar|research|insight|discover|\bnotes\b/i;
const NEARBY_LINES = 25;

export function amplification(survey: Survey): Finding[] {
  const inflows = new Inflows(survey);
  const flows = survey.recitals.flatMap((recital) =>
    inflows.into(recital).map((inflow) => ({
      recital,
      apart: inflow.apart,
      doubt: 2 * Number(inflow.apart) + Number(!recital.sink.delivered),
      found: finding(recital.at, inflow, recital.sink),
    })),
  );
  flows.sort((a, b) => rank(a.found.severity) - rank(b.found.severity) || a.doubt - b.doubt);

  // A store is reported once for each declaring file, at its worst. A guess is made once for a whole plugin.
  const told = new Set<string>();
  const worst = flows.filter(({ recital: { at, place, path }, apart }) => {
    const [inFile = "", inPlugin = ""] = [at.file, place.root].map(
      (scope) => `${scope}\0${upwards(path).find(isSpecific)}`,
    );
    const isNew = !told.has(apart ? inPlugin : inFile);
    told.add(inFile).add(inPlugin);
    return isNew;
  });
  return [
    ...worst.map(({ found }) => found),
    ...survey.documents.flatMap((document) => intoInstructions(survey, document)),
  ];
}

/** An instruction file needs no hook: the host is the sink. */
function intoInstructions({ sources }: Survey, document: Document): Finding[] {
  const source = sources.get(document)?.[0];
  if (!source || document.kind === "instructions") return [];
  const orders = mentionsIn(document).flatMap(({ isOrder, store }) => (isOrder ? store : []));
  // Most orders to edit an instruction file are about fixed set-up text.
  const isFed = ({ line, detail }: Store) =>
    GATHERED.test(detail) || Math.abs(line - source.line) <= NEARBY_LINES;
  const store = orders.find(
    (each) => each.file === document.file.path && isInstructionFile(each.path) && isFed(each),
  );
  if (!store) return [];
  const sink = loaded(spotOf(store), "it is an instruction file, loaded into every later conversation");
  return [finding(store, { source, store, apart: false }, sink)];
}

function finding(at: Spot, { source, store, apart }: Inflow, sink: Sink): Finding {
  const obstacles = [!source.preApproved, !sink.repeats, apart].filter(Boolean).length;
  const message = [
    `Outside content can be written to ${store.path}, which is put back into context ${sink.repeats ? "again and again" : "later"}.`,
    source.preApproved && "It comes in without the user being asked.",
    apart && "The source and the store are in separate files, which would both have to be used.",
  ];
  const fix = [
    `Keep outside content in a file that nothing prints or loads, and put only reviewed text from ${store.path} into context.`,
    source.preApproved && "Have the user asked before outside content comes in.",
  ];
  return {
    rule: "amplification",
    severity: SEVERITIES[obstacles] ?? "low",
    ...spotOf(at),
    message: message.filter(Boolean).join(" "),
    fix: fix.filter(Boolean).join(" "),
    flow: { source, store, sink },
  };
}
