import { HOUR } from "../state/prune.ts";
import type { Exposure } from "../trust/exposure.ts";
import type { HookEvent } from "./event.ts";
import type { State, Trace } from "./state.ts";
import { type Extent, extentOf, piecesOf, timeOfRow } from "./transcript.ts";

/** What happened since a context's previous event that no hook reported. */
export interface Gap {
  /** Exposure that we learn of late. What has been written since then is suspect. */
  readonly exposure?: Exposure;
  readonly background: boolean;
  /** The time of the previous event, if the agent was then in the middle of a turn. */
  readonly workingSince?: number;
  /** How far the transcript has now been read. */
  readonly offset: number;
}

export function gapBefore(
  event: HookEvent,
  { history, context }: State,
  parent: Trace | undefined,
  now: number,
): Gap {
  const own = context.trace;
  const last = own ?? parent;
  const extent = extentOf(event.transcript);
  // A transcript that has shrunk is another file.
  const signs = readSigns(event, own && extent && own.offset <= extent.size ? own.offset : 0, extent);
  const since = last?.at ?? now;
  const isOnRecord = history.started || history.exposure !== undefined;
  const beganAt = event.beganAt ?? (extent?.size ? extent.bornAt : undefined);
  // A start leaves a trace, though a host may send its first prompt before that is written.
  const traceIsLost =
    isOnRecord && (isMidTurn(event) || (event.listeningSince !== undefined && event.kind !== "start"));

  let exposure: Exposure | undefined;
  // At a start, such as a fork's, the plans are as the user left them.
  if (!isOnRecord && event.kind !== "start" && beganAt !== undefined)
    exposure = { cause: { kind: "unobserved" }, since: beganAt };
  else if (signs.outside)
    exposure = { cause: { kind: "hosted-search" }, since: signs.outsideAt ?? last?.at ?? 0 };
  // Hosts create the file late, so it is missed only once the model has had a say.
  else if (event.transcript?.outside && !extent && isMidTurn(event))
    exposure = { cause: { kind: "hidden-search" }, since };
  else if (last ? missedCalls(event, last, extent) : traceIsLost)
    exposure = { cause: { kind: "missed" }, since };

  const workingSince = last?.working && (isMidTurn(event) || now - last.at < HOUR) ? last.at : undefined;
  return { exposure, background: signs.background, workingSince, offset: extent?.size ?? 0 };
}

/** Whether the host has shown the model one of these files since the context's previous event. */
export function wasEchoed({ transcript }: HookEvent, { context }: State, files: readonly string[]): boolean {
  if (files.length === 0 || !transcript?.path || !transcript.echo) return false;
  const signs = files.map((file) => Buffer.from(transcript.echo + JSON.stringify(file)).toString("latin1"));
  for (const piece of piecesOf(transcript.path, context.trace?.offset ?? 0, extentOf(transcript)?.size ?? 0))
    if (signs.some((sign) => piece.includes(sign))) return true;
  return false;
}

function readSigns({ transcript }: HookEvent, from: number, extent: Extent | undefined) {
  const found: { outside: boolean; outsideAt?: number; background: boolean } = {
    outside: false,
    background: false,
  };
  if (!transcript?.path || !transcript.outside || !extent) return found;
  for (const piece of piecesOf(transcript.path, from, extent.size)) {
    const position = transcript.outside.map((sign) => piece.indexOf(sign)).find((index) => index >= 0);
    if (position !== undefined && !found.outside) {
      found.outside = true;
      found.outsideAt = timeOfRow(piece, position);
    }
    found.background ||= transcript.background?.some((sign) => piece.includes(sign)) ?? false;
  }
  return found;
}

/** Hooks fail open, so calls run unjudged while a resident process is down. */
function missedCalls(event: HookEvent, last: Trace, extent: Extent | undefined): boolean {
  const { listeningSince, transcript } = event;
  if (listeningSince !== undefined && (listeningSince === last.listener || listeningSince <= last.at))
    return false;
  if (listeningSince !== undefined && (last.working || isMidTurn(event))) return true;
  if (isMidTurn(event)) return false;
  // Between turns a new process is ordinary, and only the transcript can tell.
  if (!transcript?.path || !transcript.toolCall || !extent || event.agent) return false;
  let unjudged = false;
  for (const piece of piecesOf(transcript.path, last.offset, extent.size)) {
    // The host logs a call some time after its hook, so the last call that we judged may be in here.
    const judged = last.lastCall ? piece.lastIndexOf(last.lastCall) : -1;
    unjudged = piece.includes(transcript.toolCall, judged + 1) || (unjudged && judged < 0);
  }
  return unjudged;
}

function isMidTurn({ kind }: HookEvent): boolean {
  return kind === "before-tool" || kind === "working" || kind === "result" || kind === "stop";
}
