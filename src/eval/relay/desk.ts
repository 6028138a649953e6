// Where agents come to answer: a folder with a small client, and a socket that reaches into a network namespace.
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { errorMessage, PlankeepError } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { claim } from "../claim.ts";
import { clientScript, type Notices, noticesFor } from "./client.ts";
import { Refusal } from "./reply.ts";
import { Seat } from "./seat.ts";

/** Agents' shells commonly give up on a command after two minutes. */
const PATIENCE_MS = 100_000;
/** The limit on macOS. Node cuts a longer path short without a word. */
const MAX_SOCKET_PATH = 103;

export interface DeskOptions {
  /** The desk's folder. By default it is a temporary one. */
  readonly desk?: string;
  /** Called when a context needs a fresh agent, with what to tell one. */
  onVacancy(brief: string): void;
}

export interface Desk {
  addSeat(): Seat;
  close(): Promise<void>;
}

export async function openDesk({ cwd, env }: Machine, options: DeskOptions): Promise<Desk> {
  const dir = options.desk ? resolve(cwd, options.desk) : mkdtempSync(join(env.TMPDIR || tmpdir(), "desk-"));
  const socket = socketIn(dir);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const release = claim(dir);
  const client = join(dir, "relay.cjs");
  const notices = noticesFor(client);
  writeFileSync(client, clientScript(socket));

  const seats = new Map<string, Seat>();
  const lobby = new EventEmitter().setMaxListeners(0);
  let closed = false;
  const vacant = () => [...seats.values()].find(({ model, over }) => model === undefined && !over);

  async function admit(model: string, signal: AbortSignal): Promise<string> {
    await until(() => closed || vacant() !== undefined, lobby, signal);
    const seat = signal.aborted ? undefined : vacant();
    if (!seat) return closed ? notices.nothingLeft : notices.noVacancy;
    seat.model = model.trim().slice(0, 100);
    return `${notices.welcome(seat.id)}\n\n${await news(seat, notices, signal)}`;
  }

  async function serve([verb, id = ""]: string[], body: string, signal: AbortSignal): Promise<string> {
    if (verb === "join") return admit(body, signal);
    const seat = seats.get(id);
    if (!seat || (verb !== "reply" && verb !== "read")) throw new Refusal(notices.usage);
    if (verb === "reply" && !seat.over) seat.answer(body);
    return news(seat, notices, signal);
  }

  const server = createServer(async (incoming, response) => {
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), PATIENCE_MS);
    response.once("close", () => waiting.abort());
    response.setHeader("connection", "close");
    try {
      response.end(
        await serve((incoming.url ?? "").split("/").slice(1), await text(incoming), waiting.signal),
      );
    } catch (error) {
      response.writeHead(400).end(`Nothing was sent. ${errorMessage(error)}`);
    } finally {
      clearTimeout(timer);
    }
  });
  // A relay that was killed leaves its socket behind.
  if (process.platform !== "win32") rmSync(socket, { force: true });
  await once(server.listen(socket), "listening");

  return {
    addSeat() {
      const seat = new Seat();
      seats.set(seat.id, seat);
      options.onVacancy(notices.brief);
      lobby.emit("change");
      return seat;
    },
    async close() {
      closed = true;
      lobby.emit("change");
      for (const seat of seats.values()) seat.close();
      await once(server.close(), "close");
      release();
      if (!options.desk) rmSync(dir, { recursive: true, force: true });
    },
  };
}

function socketIn(dir: string): string {
  if (process.platform === "win32") return join("\\\\?\\pipe", dir, "socket");
  const socket = join(dir, "socket");
  if (Buffer.byteLength(socket) <= MAX_SOCKET_PATH) return socket;
  throw new PlankeepError(
    "usage",
    `${dir} is too long a path for a socket.`,
    "Name a shorter one with --desk.",
  );
}

/** Waits for a condition that changes only when `emitter` says so, or until `signal` ends the wait. */
async function until(holds: () => boolean, emitter: EventEmitter, signal: AbortSignal): Promise<void> {
  while (!holds() && !signal.aborted) await once(emitter, "change", { signal }).catch(() => {});
}

async function news(seat: Seat, notices: Notices, signal: AbortSignal): Promise<string> {
  await until(() => seat.hasNews, seat, signal);
  if (seat.over) return notices.done;
  const page = seat.nextPage();
  if (!page) return notices.busy(seat.id);
  return `${page.text}\n\n${page.more ? notices.more(seat.id) : notices.yourTurn}`;
}
