// Runs in the browser. Brings the page in line with a newer one, and keeps the reader's folds, focus and place.
const LANDMARKS = "main :is(summary, li, h2, .check)";

/** Folds that the reader has opened or closed. */
const chosen = new WeakSet();
let pointer;

addEventListener("click", ({ target }) => {
  const fold = target.closest("summary")?.parentElement;
  if (fold) chosen.add(fold);
});
addEventListener("pointermove", ({ target }) => {
  pointer = target;
});

export function patchPage(next) {
  const places = scrollY > 0 ? landmarksInView() : [];
  document.title = next.title;
  patch(document.body, next.body);
  const kept = places.find(({ element }) => element.isConnected && element.checkVisibility());
  if (kept) scrollBy(0, kept.element.getBoundingClientRect().top - kept.top);
}

/** The two columns grow apart, so the one under the pointer comes first. */
function landmarksInView() {
  const column = pointer?.closest?.(".column");
  return [...(column?.querySelectorAll(LANDMARKS) ?? []), ...document.querySelectorAll(LANDMARKS)]
    .map((element) => ({ element, top: element.getBoundingClientRect().top }))
    .filter(({ element, top }) => top >= 0 && top < innerHeight && element.checkVisibility());
}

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
  // A phase unfolds when it is reopened, unless the reader chose otherwise. Nothing folds by itself.
  if (node instanceof HTMLDetailsElement) next.open = node.open || (next.open && !chosen.has(node));
  for (const name of node.getAttributeNames()) if (!next.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of next.attributes)
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

function patchChildren(parent, next) {
  const children = [...next.childNodes];
  const spare = new Set(parent.childNodes);
  const keptFor = new Map();
  // An entry is known by its text, as its id may be a position, and failing that by its id, as it may be reworded.
  for (const keyOf of [(node) => node.dataset?.key ?? node.id, (node) => node.id || node.dataset?.key]) {
    const nameOf = (node) => `${node.nodeName} ${keyOf(node) ?? ""}`;
    const byName = Map.groupBy(spare, nameOf);
    for (const child of children) {
      const kept = keptFor.has(child) ? undefined : byName.get(nameOf(child))?.shift();
      if (spare.delete(kept)) keptFor.set(child, kept);
    }
  }
  for (const gone of spare) gone.remove();
  let cursor = parent.firstChild;
  for (const child of children) {
    const kept = keptFor.get(child);
    if (kept === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(kept ?? child, cursor);
    if (kept) patch(kept, child);
  }
}
