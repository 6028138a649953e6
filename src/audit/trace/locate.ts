import { posix } from "node:path";
import { upwards } from "../paths.ts";
import type { Tree } from "../tree.ts";
import { type Setting, TREE } from "./process.ts";

/** The file of the tree that one of these paths means, wherever the author expects it to be installed. */
export function locate(tree: Tree, { at, root }: Setting, paths: readonly string[]): string | undefined {
  const inTree = paths.map((path) => posix.normalize(path)).filter((path) => path.startsWith(TREE));
  const exact = inTree.map((path) => path.slice(TREE.length)).find((path) => tree.has(path));
  if (exact) return exact;

  // Otherwise take the file whose path ends most like one of them, and then the one nearest to the hook.
  const candidates = paths.map(upwards).flatMap((wanted) =>
    tree
      .named(wanted[0] ?? "")
      .filter((path) => path.startsWith(root))
      .map((path) => ({
        path,
        likeness: agreeing(upwards(path), wanted),
        nearness: agreeing(path.split("/"), at.file.split("/")),
      })),
  );
  candidates.sort(
    (a, b) => b.likeness - a.likeness || b.nearness - a.nearness || a.path.length - b.path.length,
  );
  return candidates[0]?.path;
}

/** How many leading parts two lists share. */
function agreeing(one: readonly string[], other: readonly string[]): number {
  const first = one.findIndex((part, index) => part !== other[index]);
  return first < 0 ? one.length : first;
}
