import { keyOf } from "../key.ts";
import type { Machine } from "../machine.ts";
import { conversationFile, readRecord, writeRecordSoon } from "../state/store.ts";
import { HOUR } from "../trust/at-work.ts";
import type { Contact } from "../trust/standing.ts";
import { type HookEvent, isWork } from "./event.ts";
import { type Extent, extentOf, piecesOf, timeOfRow } from "./transcript.ts";

/** An agent's latest event, kept so that the next one can tell what happened in between. */
interface Trace {
  readonly at: number;
  readonly working: boolean;
  /** How far its transcript has been read. */
  readonly offset: number;
  readonly lastCall?: string;
  readonly home: string;
}

/** What happened since an agent's previous event that no hook reported. */
export interface Gap {
  readonly contact?: Contact;
  readonly background: boolean;
  /** The agent was in the middle of a turn, so it may have written files. */
  readonly wasWorking: boolean;
  /** When the conversation began, if its transcript shows that it has a past. */
  readonly beganAt?: number;
  /** The project in which its turn began. A call can run elsewhere and still write there. */
  readonly home: string;
  /** Marks the gap as dealt with. */
  close(): void;
}

/** `isOnRecord` says whether the conversation has a standing. */
export function gapBefore(machine: Machine, event: HookEvent, root: string, isOnRecord: boolean): Gap {
  const own = readRecord<Trace>(traceFile(machine, event, event.agent));
  const last = own ?? (event.agent ? readRecord<Trace>(traceFile(machine, event)) : undefined);
  const extent = extentOf(event.transcript);
  // A transcript that has shrunk is another file.
  const from = own && extent && own.offset <= extent.size ? own.offset : 0;
  const signs = readSigns(event, from, extent);
  const since = last?.at ?? machine.now();

  // A start leaves a trace, though Cursor may send its first prompt before that is written.
  const traceIsLost =
    isOnRecord && (isMidTurn(event) || (event.listeningSince !== undefined && event.kind !== "start"));

  let contact: Contact | undefined;
  if (signs.outside) contact = { cause: { kind: "hosted-search" }, since: signs.outsideAt ?? last?.at ?? 0 };
  else if (lacksTranscript(event, extent)) contact = { cause: { kind: "hidden-search" }, since };
  else if (last ? missedCalls(event, last, extent) : traceIsLost)
    contact = { cause: { kind: "missed" }, since };

  const home = (event.kind !== "start" && event.kind !== "prompt" && last?.home) || root;
  const close = () =>
    writeRecordSoon<Trace>(machine, traceFile(machine, event, event.agent), {
      at: machine.now(),
      working:
        isWork(event) || (event.kind === "start" && event.source === "compact" && own?.working === true),
      offset: extent?.size ?? 0,
      lastCall: event.kind === "before-tool" ? event.id : own?.lastCall,
      home,
    });
  return {
    contact,
    background: signs.background,
    wasWorking: last ? last.working && machine.now() - last.at < HOUR : event.kind !== "start",
    beganAt: extent?.size ? extent.bornAt : undefined,
    home,
    close,
  };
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

/** Hosts create the file late, so it is missed only once the model has had a say. */
function lacksTranscript(event: HookEvent, extent: Extent | undefined): boolean {
  return event.transcript?.outside !== undefined && !extent && isMidTurn(event);
}

/** Hooks fail open, so calls run unjudged while a resident process is down. */
function missedCalls(event: HookEvent, last: Trace, extent: Extent | undefined): boolean {
  const { listeningSince, transcript } = event;
  if (listeningSince !== undefined && listeningSince <= last.at) return false;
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
  return kind === "before-tool" || kind === "working" || kind === "stop";
}

function traceFile(machine: Machine, { conversation }: HookEvent, agent = ""): string {
  return conversationFile(machine, conversation, `trace-${keyOf(agent)}`);
}
