/** The digest recurs, and is mostly what it was. Keeping the last one spares the parser. */
import { keyOf } from "../key.ts";
import type { Machine } from "../machine.ts";
import { livePlaces } from "../plan/files/project.ts";
import { headOf, repositoryAround } from "../plan/files/repository.ts";
import { recordFile } from "../state/records.ts";
import { keepVouched, keptVouched, type Vouched } from "../trust/door.ts";
import { readWords } from "../trust/words.ts";
import type { HookEvent } from "./event.ts";
import type { Facts } from "./facts.ts";
import type { Recitation } from "./tell.ts";

export interface LastDigest {
  /** Present if nothing that went into it has changed. */
  readonly text?: Vouched;
  replace(text: Vouched): void;
}

export function lastDigest(
  machine: Machine,
  { conversation }: HookEvent,
  { root, plan, command, config }: Facts,
  recitation: Recitation | undefined,
): LastDigest | undefined {
  if (!plan || recitation?.occasion !== "digest") return undefined;
  const repository = repositoryAround(root);
  const request = plan.held > 0 && config.keepWords ? readWords(machine, plan.place)[0] : undefined;
  const amongOthers = livePlaces(root).some(({ id }) => id !== plan.place.id);
  const surroundings = [repository && headOf(repository).branch, amongOthers];
  const madeFrom = keyOf(
    JSON.stringify([
      plan.at,
      plan.revision,
      plan.held,
      surroundings,
      conversation,
      recitation,
      command,
      request,
    ]),
  );
  const file = recordFile(machine, "digest", plan.place.file);
  return { text: keptVouched(file, madeFrom), replace: (text) => keepVouched(file, madeFrom, text) };
}
