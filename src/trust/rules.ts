/** Which entries are trusted. Nothing here reads the disk: all that it needs to know is in the evidence. */
import type { Entry } from "../plan/reading/entries.ts";
import type { Cause } from "./exposure.ts";

export interface Hold {
  readonly cause: Cause;
  /** It gets no mark in the file. */
  readonly isPrivate?: boolean;
}

export type Label = "trusted" | Hold;

export interface Evidence<E = Entry> {
  /** The label that this content already has in the repository. An approval is such a label. */
  known(entry: E): Label | undefined;
  /** A person typed it in the command that is now running in their terminal. */
  isTyped(entry: E): boolean;
  /** Where the text that was first held under this label stands now. */
  original(entry: E): "in an unfinished plan" | "in a closed plan" | "gone";
  isUsersWords(entry: E): boolean;
  /** A clean conversation's own call has it. */
  isCarried(entry: E): boolean;
  /** It came unmarked from a branch of the project's own remote. */
  hasArrived(entry: E): boolean;
  /** Why an exposed conversation may have written it, if one was at work. */
  suspicion(entry: E): Hold | undefined;
}

/** The first rule that fits decides. docs/security.md gives them in the same order. */
export function labelOf<E extends Entry>(entry: E, evidence: Evidence<E>): Label {
  const known = evidence.known(entry);
  if (known === "trusted" || evidence.isTyped(entry)) return "trusted";

  if (entry.marked) return { cause: (known ?? evidence.suspicion(entry))?.cause ?? { kind: "unknown" } };
  const isVouchedFor = () => evidence.isUsersWords(entry) || evidence.isCarried(entry);
  if (known) {
    const original = known.isPrivate ? "gone" : evidence.original(entry);
    // With the original gone, this may be it under another name or on another branch.
    const stays = original === "in an unfinished plan" || (original === "gone" && !isVouchedFor());
    // A mark that an incoming commit took away is not put back, or two machines would fight over it.
    if (stays) return { ...known, isPrivate: known.isPrivate || evidence.hasArrived(entry) };
  }

  const suspicion = evidence.suspicion(entry);
  return !suspicion || isVouchedFor() || evidence.hasArrived(entry) ? "trusted" : suspicion;
}
