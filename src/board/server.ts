import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { errorCode, errorMessage, PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import icon from "./assets/icon.svg?raw";
import script from "./assets/live.js?raw";
import style from "./assets/page.css?raw";
import patch from "./assets/patch.js?raw";
import { type Catalog, catalogOf } from "./catalog.ts";
import { drawPage } from "./page/document.ts";
import { textKey } from "./page/parts.ts";
import { type Rejoining, rejoining } from "./rejoin.ts";

export interface BoardOptions {
  readonly root: string;
  /** The id of the plan to show first. */
  readonly plan?: string;
  /** By default the one that pages last watched, or else any free port. */
  readonly port?: number;
}

export interface Board {
  /** Holds the secret that every request must carry. */
  readonly url: string;
  close(): void;
}

interface Site {
  /** The path that holds the secret. */
  readonly home: string;
  readonly catalog: Catalog;
  readonly rejoin: Rejoining;
}

interface Reply {
  readonly status: number;
  readonly type: string;
  readonly body: string;
  readonly headers?: OutgoingHttpHeaders;
}

const LOOPBACK = "127.0.0.1";
/** DNS rebinding needs a name of its own. The port is left free, so that a forwarded port works. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const ASSETS = new Map([
  ["icon.svg", { type: "image/svg+xml", body: icon }],
  ["live.js", { type: "text/javascript", body: script }],
  ["patch.js", { type: "text/javascript", body: patch }],
  ["page.css", { type: "text/css", body: style }],
]);

const GUARD_HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "X-DNS-Prefetch-Control": "off",
};

/** Serves a project's plans on loopback. It writes nothing there, and reads only when a page asks. */
export async function startBoard(machine: Machine, { root, plan, port }: BoardOptions): Promise<Board> {
  const home = `/${randomBytes(24).toString("base64url")}/`;
  const site = { home, catalog: catalogOf(machine, root), rejoin: rejoining(machine, root, home) };
  const server = createServer((request, response) => {
    const { status, type, body, headers } = refusalOf(request, site) ?? answer(request, site);
    response.writeHead(status, { ...GUARD_HEADERS, ...headers, "Content-Type": `${type}; charset=utf-8` });
    response.end(body);
  });
  await (port === undefined
    ? listen(server, site.rejoin.lastPort ?? 0).catch(() => listen(server, 0))
    : listen(server, port));
  const query = plan === undefined ? "" : `?${new URLSearchParams({ plan })}`;
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${home}${query}`,
    close: () => server.close().closeAllConnections(),
  };
}

async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, LOOPBACK), "listening").catch((cause) => {
    const why = errorCode(cause) === "EADDRINUSE" ? "is in use" : `cannot be opened (${errorMessage(cause)})`;
    const fix = "Choose another with --port, or leave it out to get a free one.";
    throw new PlankeepError("port-unavailable", `Port ${port} ${why}.`, fix, { cause });
  });
}

function refusalOf(
  { headers, method, socket, url = "" }: IncomingMessage,
  { home, rejoin }: Site,
): Reply | undefined {
  if (!OWN_HOST.test(headers.host ?? ""))
    return plain(403, "The board answers only to 127.0.0.1 and localhost.");
  if (method !== "GET" && method !== "HEAD") {
    return { ...plain(405, "The board is read-only."), headers: { Allow: "GET, HEAD" } };
  }
  const offered = Buffer.from(url.slice(0, home.length).padEnd(home.length), "latin1");
  if (!timingSafeEqual(offered, Buffer.from(home))) {
    const refusal = plain(
      403,
      "Open the whole address that `plankeep board` printed. It changes at each start.",
    );
    return { ...refusal, headers: { Rejoin: rejoin.sealedHome(socket.localPort ?? 0) ?? "" } };
  }
  return undefined;
}

function answer({ headers, socket, url = "" }: IncomingMessage, { home, catalog, rejoin }: Site): Reply {
  const [name = "", ...query] = url.slice(home.length).split("?");
  if (name === "key") return plain(200, rejoin.enrol(socket.localPort ?? 0));
  if (name) {
    const asset = ASSETS.get(name);
    return asset ? { status: 200, ...asset } : plain(404, "The board has no such page.");
  }
  try {
    const body = drawPage(catalog, new URLSearchParams(query.join("?")));
    const etag = `"${textKey(body)}"`;
    return {
      status: headers["if-none-match"] === etag ? 304 : 200,
      type: "text/html",
      body,
      headers: { etag },
    };
  } catch (error) {
    return plain(500, `The project cannot be read: ${errorMessage(error)}`);
  }
}

function plain(status: number, message: string): Reply {
  return { status, type: "text/plain", body: `${message}\n` };
}
