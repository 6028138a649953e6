import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const SOURCE = fileURLToPath(new URL("../src/", import.meta.url));
/** From the top, as in docs/architecture.md. */
const LAYERS = [
  "cli",
  "board audit eval",
  "install",
  "hosts",
  "session",
  "actions",
  "recite",
  "trust",
  "calls",
  "state",
  "plan",
  "markdown",
];
/** Other files at the top of src/ are small helpers, below every folder. */
const LIBRARY = ["index.ts", "library.ts", "keeper.ts"];

/** What each file imports: types, and what it loads on demand, too. */
const imports = new Map(
  readdirSync(SOURCE, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => name.replaceAll("\\", "/"))
    .map((file) => {
      const found = readFileSync(SOURCE + file, "utf8").matchAll(/(?:from |import\()\s*"(\.[^"]+\.ts)"/g);
      return [file, Array.from(found, ([, path]) => posix.join(posix.dirname(file), path))];
    }),
);

function depthOf(file) {
  if (!file.includes("/")) return LIBRARY.includes(file) ? 0 : LAYERS.length;
  return LAYERS.findIndex((layer) => layer.split(" ").includes(file.split("/")[0]));
}

test("imports point down the layers", () => {
  expect([...imports.keys()].filter((file) => depthOf(file) < 0)).toEqual([]);
  const upward = [...imports].flatMap(([file, targets]) =>
    targets.filter((target) => depthOf(target) < depthOf(file)).map((target) => `${file} -> ${target}`),
  );
  expect(upward).toEqual([]);
});

test("no import goes round in a circle", () => {
  const circles = [];
  const visited = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" -> "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of imports.get(file) ?? []) visit(target, [...trail, file]);
  }
  for (const file of imports.keys()) visit(file, []);
  expect(visited.size).toBeGreaterThan(100);
  expect(circles).toEqual([]);
});
