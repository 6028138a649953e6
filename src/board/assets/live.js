// Runs in the browser. The server draws every page; this asks for it again, and says plainly when it cannot.
import { patchPage } from "./patch.js";

const POLL_MS = 1000;
const PATIENCE_MS = 10_000;
const UNITS = { day: 86_400, hour: 3600, minute: 60, second: 1 };
const ADVICE = {
  stopped:
    "The board has stopped. Run “plankeep board” in the project, and this page will carry on, unless its port is taken by then.",
  replaced: "The board was started anew. Open the address that it printed.",
};

const banner = document.createElement("div");
let etag = "";
/** Opens the address of the next board on this port. It is never sent anywhere. */
let key;
let currentAt = new Date();

/** Gives what is wrong, or nothing if the page is now current. */
async function refresh() {
  const response = await fetch(location.href, {
    headers: { "If-None-Match": etag },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status === 304) return undefined;
  if (response.status === 403)
    return rejoin(response.headers.get("Rejoin")).then(refresh, () => ADVICE.replaced);
  if (!response.ok) return response.text();
  key ??= await fetchKey();
  patchPage(new DOMParser().parseFromString(await response.text(), "text/html"));
  etag = response.headers.get("ETag");
  pinAddress();
  return undefined;
}

async function fetchKey() {
  const response = await fetch("key", { signal: AbortSignal.timeout(PATIENCE_MS) });
  return crypto.subtle.importKey("raw", bytesOf(await response.text()), "AES-GCM", false, ["decrypt"]);
}

async function rejoin(sealedHome) {
  const bytes = bytesOf(sealedHome);
  const home = await crypto.subtle.decrypt({ name: "AES-GCM", iv: bytes.slice(0, 12) }, key, bytes.slice(12));
  history.replaceState(null, "", new TextDecoder().decode(home) + location.search + location.hash);
  etag = "";
  key = undefined;
}

function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
}

/** The address names the plan on show, so that a new or newly active plan does not replace it. */
function pinAddress() {
  const { address } = document.body.dataset;
  if (address !== location.search) history.replaceState(null, "", address + location.hash);
}

function showLink(trouble) {
  const page = document.documentElement;
  page.dataset.link = trouble ? "lost" : "live";
  document.title = document.title.replace(/^(?:Out of date · )?/, trouble ? "Out of date · " : "");
  if (!trouble) {
    currentAt = new Date();
    banner.remove();
    return;
  }
  const headline = document.createElement("strong");
  headline.append(`Out of date: this is how things stood ${ageOf(currentAt)}.`);
  banner.className = "outdated";
  banner.replaceChildren(headline, trouble);
  // Outside the body, which holds only what the server drew.
  if (!banner.isConnected) page.append(banner);
  page.style.setProperty("--banner", `${banner.offsetHeight}px`);
}

function ageOf(moment) {
  const seconds = Math.max(1, (Date.now() - moment) / 1000);
  const [unit, length] = Object.entries(UNITS).find(([, each]) => seconds >= each);
  const ago = new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / length), unit);
  return `${ago}, at ${moment.toLocaleTimeString("en", { timeStyle: "short", hourCycle: "h23" })}`;
}

async function poll() {
  if (!document.hidden) showLink(await refresh().catch(() => ADVICE.stopped));
  setTimeout(poll, POLL_MS);
}

function revealChosenPlan() {
  const list = document.querySelector("nav");
  const chosen = list.querySelector("[aria-current]");
  // Not scrollIntoView, which would also move the page and the point where tabbing starts.
  if (chosen) list.scrollTo(chosen.offsetLeft - 48, chosen.offsetTop - list.clientHeight / 2);
}

pinAddress();
revealChosenPlan();
poll();
