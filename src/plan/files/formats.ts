/** Where other planning tools keep their plans. Only paths are looked at here, never content. */
import type { Format } from "../model.ts";

export interface Location {
  readonly format: Format;
  /** From the project, or from a package within it. */
  readonly folder: string;
  /** Which paths below that folder are plans. */
  readonly plans: RegExp;
}

/** Designs, indexes and rule books lie among the plans. */
const DOCUMENTS =
  /^(?:[^/]+\/)?(?!(?:readme|index|plans|agents|claude|_?template)\.md$)[^/]+(?<!-design)\.md$/i;

/** Where one folder's path ends with another's, the longer comes first. */
export const LOCATIONS: readonly Location[] = [
  { format: "kiro", folder: ".kiro/specs", plans: /^(?:[^/]+\/){1,2}tasks\.md$/ },
  { format: "spec-kit", folder: ".specify/specs", plans: /^[^/]+\/tasks\.md$/ },
  { format: "spec-kit", folder: "specs", plans: /^(?:[^/]+\/){1,2}tasks\.md$/ },
  { format: "openspec", folder: "openspec/changes", plans: /^(?:archive\/)?[^/]+\/tasks\.md$/ },
  { format: "cursor", folder: ".cursor/plans", plans: /^(?:[^/]+\/)?[^/]+\.plan\.md$/ },
  { format: "superpowers", folder: "docs/superpowers/plans", plans: DOCUMENTS },
  { format: "execplan", folder: ".agent/plans", plans: DOCUMENTS },
  { format: "execplan", folder: ".agent/execplans", plans: DOCUMENTS },
  { format: "execplan", folder: ".agents/plans", plans: DOCUMENTS },
  { format: "execplan", folder: "docs/exec-plans", plans: DOCUMENTS },
  { format: "markdown", folder: "docs/plans", plans: DOCUMENTS },
];

/** Whose plan a path with forward slashes is. `base` is the part before that tool's folder. */
export function locate(path: string): { format: Format; base: string; isArchived: boolean } | undefined {
  for (const { format, folder, plans } of LOCATIONS) {
    const at = path.lastIndexOf(`/${folder}/`);
    const below = path.slice(at + folder.length + 2);
    if (at >= 0 && plans.test(below))
      return { format, base: path.slice(0, at), isArchived: /^(?:archived?|completed|done)\//.test(below) };
  }
  return undefined;
}
