/** The one choice of plan, for hooks and commands alike. */
import { placeById } from "../plan/files/choose.ts";
import { livePlaces, type Place, possiblePlaces } from "../plan/files/project.ts";
import { type Binding, boundPlace, selectedPlace, switchedTo } from "./binding.ts";

export interface Choice {
  readonly place?: Place;
  readonly by?: "name" | "switch" | "binding" | "selection" | "elimination";
  /** The unfinished plans, when there are several and nothing says which is meant. */
  readonly undecided?: readonly Place[];
}

export interface Clues {
  /** From `--plan` or `PLAN_ID`. */
  readonly named?: string;
  /** Where a name that is a path starts from. */
  readonly cwd?: string;
  readonly binding?: Binding;
  /** Whether `.active_plan`, which someone else may have set, can decide between unfinished plans. */
  readonly trustsSelection: boolean;
  /** With more plans than this, none is looked into. */
  readonly mostSurveyed?: number;
  isFinished(place: Place): boolean | Promise<boolean>;
}

export async function choosePlan(root: string, clues: Clues): Promise<Choice> {
  const { named, binding = {}, trustsSelection, mostSurveyed, isFinished } = clues;
  if (named) return { place: placeById(root, named, clues.cwd), by: "name" };
  const switched = await switchedTo(binding.switching, root);
  if (switched) return { place: switched, by: "switch" };
  const bound = boundPlace(binding, root);
  if (bound) return { place: bound, by: "binding" };
  const selected = await selectedPlace(root);
  if (selected && trustsSelection) return { place: selected, by: "selection" };

  const places = mostSurveyed && possiblePlaces(root).length > mostSurveyed ? [] : livePlaces(root);
  const unfinished: Place[] = [];
  for (const place of places) if (places.length === 1 || !(await isFinished(place))) unfinished.push(place);
  if (unfinished.length > 1) return { undecided: unfinished };
  const place = selected ?? unfinished[0];
  return place ? { place, by: "elimination" } : {};
}
