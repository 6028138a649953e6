// The model that one run's host talks to: a server on loopback that passes each request to its context's agent.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { errorMessage } from "../../error.ts";
import { total } from "../../hosts/headless.ts";
import type { Agent } from "../runners/agents.ts";
import type { Outcome } from "../runners/runner.ts";
import type { Desk } from "./desk.ts";
import {
  countReplies,
  encodeReply,
  estimateTokens,
  isAside,
  type ModelRequest,
  openingOf,
} from "./messages.ts";
import type { Exchange, Seat } from "./seat.ts";

const JSON_TYPE = "application/json";

export interface Relay {
  readonly url: string;
  /** When the host or an agent last did anything. Waiting for an agent to join is no idleness. */
  lastActivity(): number;
  /** The agent, with each break sending away those who answered before it. */
  around(agent: Agent): Agent;
  /** The outcome with the relay's own counts. The host's tokens, cost and time are no model's. */
  measured(outcome: Outcome): Outcome;
  close(): void;
}

interface Context {
  readonly seat: Seat;
  readonly opening: string;
  /** How many of the model's replies its first request held already. */
  readonly inherited: number;
}

export async function startRelay(desk: Desk, maxSummary?: number): Promise<Relay> {
  const contexts: Context[] = [];
  const log: (Exchange & { context: number; bytes: number })[] = [];
  // A host that tires of waiting asks again, and is to get the answer that is already being written.
  const undelivered = new Map<string, Promise<Exchange>>();
  const root = `/${randomUUID()}`;
  let summarising = false;

  const open = () => contexts.filter(({ seat }) => !seat.over);
  const dismiss = () => {
    for (const { seat } of open()) seat.close();
    undelivered.clear();
  };

  function contextOf(request: ModelRequest): Context {
    const [opening, replies] = [openingOf(request), countReplies(request)];
    const known = open().findLast((context) => context.opening === opening && replies > context.inherited);
    if (known) return known;
    // The host has moved on by itself, as when it compacts a full context.
    if (!isAside(request)) dismiss();
    const context = { seat: desk.addSeat(), opening, inherited: replies };
    contexts.push(context);
    return context;
  }

  async function ask(request: ModelRequest, bytes: number): Promise<Exchange> {
    const context = contextOf(request);
    const exchange = await context.seat.ask(request, summarising ? maxSummary : undefined);
    log.push({ context: contexts.indexOf(context) + 1, bytes, ...exchange });
    if (isAside(request)) context.seat.close();
    return exchange;
  }

  async function respond(
    incoming: IncomingMessage,
  ): Promise<{ status?: number; type: string; body: string }> {
    const [path] = (incoming.url ?? "").split("?");
    const raw = await buffer(incoming);
    if (path === `${root}/v1/messages/count_tokens`)
      return { type: JSON_TYPE, body: JSON.stringify({ input_tokens: estimateTokens(raw.length) }) };
    if (path !== `${root}/v1/messages`) return { status: 404, type: JSON_TYPE, body: "{}" };

    const request: ModelRequest = JSON.parse(raw.toString());
    const key = JSON.stringify(request.messages);
    const exchange = undelivered.get(key) ?? ask(request, raw.length);
    undelivered.set(key, exchange);
    const { reply } = await exchange;
    if (!incoming.socket.destroyed) undelivered.delete(key);
    return encodeReply(reply, request, raw.length);
  }

  const server = createServer(async (incoming, response) => {
    const answer = await respond(incoming).catch((error) => ({
      status: 400,
      type: JSON_TYPE,
      body: JSON.stringify({ type: "error", error: { message: errorMessage(error) } }),
    }));
    response.writeHead(answer.status ?? 200, { "content-type": answer.type }).end(answer.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${root}`,
    lastActivity: () =>
      Math.max(
        0,
        ...open().map(({ seat }) => (seat.model === undefined ? performance.now() : seat.lastActivity)),
      ),
    around: (agent) => ({
      ask: agent.ask,
      async interrupt(kind) {
        summarising = kind === "compact";
        const outcome = await agent.interrupt?.(kind);
        summarising = false;
        dismiss();
        return outcome;
      },
      async close() {
        dismiss();
        await agent.close?.();
      },
    }),
    measured: (outcome) => ({
      ...outcome,
      requestLog: log.map((entry) => `${JSON.stringify(entry)}\n`).join(""),
      usage: {
        toolCalls: total(log.map(({ reply }) => reply.calls.length)),
        requests: log.length,
        requestBytes: total(log.map(({ bytes }) => bytes)),
        agents: contexts.length,
        model: [...new Set(contexts.flatMap(({ seat }) => seat.model || []))].join(" and ") || undefined,
      },
    }),
    close() {
      dismiss();
      server.close();
      server.closeAllConnections();
    },
  };
}
