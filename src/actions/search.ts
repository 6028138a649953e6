import { errorMessage, PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { placeById } from "../plan/files/choose.ts";
import { archivedPlaces, findProject, livePlaces } from "../plan/files/project.ts";
import { type Match, searchPlan } from "../plan/journal/search.ts";
import { DATA_NOTICE } from "../recite/resume.ts";
import type { PlanOptions } from "./report.ts";

export interface SearchInput extends PlanOptions {
  readonly words: readonly string[];
  readonly limit?: number;
}

export type Found = Awaited<ReturnType<typeof search>>;

export async function search(machine: Machine, { words: phrases, limit = 20, ...options }: SearchInput) {
  const words = phrases.flatMap((phrase) => phrase.match(/\S+/g) ?? []);
  if (words.length === 0)
    throw new PlankeepError("usage", "There is nothing to search for.", "Give one or more words.");
  const root = findProject(machine.cwd, machine.env);
  // Oldest first, so that the latest matches are the ones kept.
  const places =
    options.plan === undefined
      ? [...archivedPlaces(root), ...livePlaces(root)]
      : [placeById(root, options.plan)];
  const kept: (Match & { plan: string })[] = [];
  const unread: string[] = [];
  let total = 0;
  for (const place of places) {
    try {
      searchPlan(place, words, (match) => {
        kept[total++ % limit] = { plan: place.id, ...match };
      });
    } catch (error) {
      unread.push(errorMessage(error));
    }
  }
  const oldest = total % limit;
  const matches = [...kept.slice(oldest), ...kept.slice(0, oldest)].reverse();
  return { notice: DATA_NOTICE, words, total, matches, unread };
}
