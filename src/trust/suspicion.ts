import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import { releasedLedger } from "../state/migrations.ts";
import { workIn } from "./at-work.ts";
import { type Cause, type Exposure, isMissingState, readHistory } from "./exposure.ts";
import type { Hold } from "./rules.ts";
import type { Glance, Seen } from "./seen.ts";

/**
 * Why a file that changed at this time may be an exposed conversation's writing.
 * `unwatched` is an exposure that had no work on record.
 */
export function suspicionOf(
  machine: Machine,
  root: string,
  changedAt: number,
  unwatched?: Exposure,
): Hold | undefined {
  const { caller } = machine;
  const writer =
    caller?.kind === "agent" && caller.conversation ? readHistory(machine, caller.conversation) : {};
  const causes = [
    // Work that ran out unchecked may have left an edit under this later one.
    ...workIn(machine, root).filter(
      ({ until, mayWrite }) => mayWrite || Math.min(machine.now(), changedAt) <= until,
    ),
    ...[unwatched, writer.exposure].flatMap((exposure) =>
      exposure && changedAt >= exposure.since ? exposure : [],
    ),
  ].map(({ cause }) => cause);
  const cause = causes.find((each) => !isMissingState(each)) ?? causes[0];
  return cause && { cause, isPrivate: isMissingState(cause) };
}

/** What 0.1.0 knew of a plan that no hook has labelled since, and the hold that a seal file puts on the rest. */
export function inheritance(machine: Machine, place: Place, { stamps }: Glance, seen: Seen | undefined) {
  const hasNewSeal = stamps.seal !== "" && stamps.seal !== seen?.stamps.seal;
  const ledger = seen ? undefined : releasedLedger(machine, place.dir);
  const cause: Cause = ledger?.cause ?? { kind: "unknown" };
  const hold: Hold | undefined =
    hasNewSeal || ledger?.isSealed ? { cause, isPrivate: !ledger?.hasLedger } : undefined;
  return { ledger, hold };
}
