/** What a plan's log remembers that the plan itself does not. */
import { decodeText } from "../../markdown/splice.ts";
import { type Place, PROGRESS_FILE } from "../files/project.ts";
import { readAt } from "../files/read.ts";
import { entryOf } from "./entries.ts";
import { readEnds, withJournal } from "./read.ts";

const HEAD_BYTES = 64 * 1024;
const TAIL_BYTES = 4 * 1024 * 1024;
/** Commands log an id with its text, as in `Added 1.2 "Set limits"`, and a new plan's highest ids in a list. */
const LOGGED_IDS = /(?<=(?:ed|,|:|phase) )[^\s"]{1,80}(?= ")|(?<= the plan, up to )[\w., ]+(?=\.)/g;

/** The branch that a plan was begun on, which the first entry of its log names. */
export function branchBegunOn(place: Place): string | undefined {
  const head = withJournal(place, PROGRESS_FILE, (fd, size) =>
    decodeText(readAt(fd, 0, Math.min(size, HEAD_BYTES))),
  );
  const first = /^- (\d{4}-.*)/m.exec(head ?? "")?.[1];
  return first && entryOf(first).branch;
}

/** The ids that a plan has had, so that none is given out twice. */
export function loggedIds(place: Place): string[] {
  const log = withJournal(place, PROGRESS_FILE, (fd, size) => readEnds(fd, size, TAIL_BYTES).tail);
  return (log?.match(LOGGED_IDS) ?? []).flatMap((ids) => ids.split(", "));
}
