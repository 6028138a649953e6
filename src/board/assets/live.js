// Runs in the browser. The server draws every page; this asks for it again and patches in what changed.
const POLL_MS = 1000;
const PATIENCE_MS = 10_000;

let etag = "";

async function refresh() {
  const response = await fetch(location.href, {
    headers: { "If-None-Match": etag },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status === 304) return;
  if (!response.ok) throw new Error(`The board answered ${response.status}.`);
  const next = new DOMParser().parseFromString(await response.text(), "text/html");
  etag = response.headers.get("ETag");
  document.title = next.title;
  patch(document.body, next.body);
  pinAddress();
}

/** The address names the plan on show, so that a new or newly active plan does not replace it. */
function pinAddress() {
  const { address } = document.body.dataset;
  if (address !== location.search) history.replaceState(null, "", address + location.hash);
}

/** Nodes that stay are kept, and with them the reader's focus, selection and place on the page. */
function patch(node, next) {
  if (node.isEqualNode(next)) return;
  if (node instanceof Element) {
    patchAttributes(node, next);
    patchChildren(node, next);
  } else {
    node.nodeValue = next.nodeValue;
  }
}

function patchAttributes(node, next) {
  // Folding is the reader's choice, except that a phase unfolds when work reaches it.
  if (node instanceof HTMLDetailsElement)
    next.open = node.open || (next.open && next.className !== node.className);
  for (const name of node.getAttributeNames()) if (!next.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of next.attributes)
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

function patchChildren(parent, next) {
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const pairs = [...next.childNodes].map((child) => [spare.get(keyOf(child))?.shift(), child]);
  for (const gone of [...spare.values()].flat()) gone.remove();
  let cursor = parent.firstChild;
  for (const [kept, child] of pairs) {
    if (kept === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(kept ?? child, cursor);
    if (kept) patch(kept, child);
  }
}

/** A task's id is its position, so its key comes from its text and holds when another is put before it. */
function keyOf(node) {
  return `${node.nodeName} ${node.dataset?.key ?? node.id}`;
}

async function poll() {
  if (!document.hidden) {
    document.documentElement.dataset.link = await refresh().then(
      () => "live",
      () => "lost",
    );
  }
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
