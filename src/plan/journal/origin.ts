import { decodeText } from "../../markdown/splice.ts";
import { type Place, PROGRESS_FILE } from "../files/project.ts";
import { readAt } from "../files/read.ts";
import { entriesIn } from "./entries.ts";
import { withJournal } from "./read.ts";

const HEAD_BYTES = 1024;

/** The branch that a plan was begun on, which the first entry of its log names. */
export function branchBegunOn(place: Place): string | undefined {
  const head = withJournal(place, PROGRESS_FILE, (fd) => decodeText(readAt(fd, 0, HEAD_BYTES)));
  return head?.includes("(git: ") ? entriesIn(head, false)[0]?.branch : undefined;
}
