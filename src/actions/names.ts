/** How a command's words name the parts of a plan. */
import type { Phase, Task } from "../plan/model.ts";

const LIST_OF_IDS = /^[ ,]*[trde]?\d[\d.a-f]*(?:[ ,]+[trde]?\d[\d.a-f]*)*[ ,]*$/i;

export function looksLikeId(word: string): boolean {
  return /^(?:phase |t)?\d[\d.]*[a-z]?$/i.test(word);
}

/** `1.1,1.2` is two ids. A piece of a task's text is one name, spaces and all. */
export function splitIds(word: string): string[] {
  return LIST_OF_IDS.test(word) ? (word.match(/[^, ]+/g) ?? []) : [word];
}

/** For a message, which has no way to tell whether an id that is made of words is held. */
export function numberOf({ id, position }: Phase | Task): string {
  return position ?? id;
}
