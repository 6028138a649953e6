/** For a host that tells only as a turn ends whether a person typed its prompt. */
import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import { addWords, dropWords, readWords } from "../trust/words.ts";

/** Call it before the words are kept. Any that the conversation has already need no verdict. */
export function awaitVerdict(machine: Machine, conversation: string, words: string | undefined): void {
  takePending(machine, conversation);
  if (words && !readWords(machine, conversation).includes(words))
    addWords(machine, pendingOf(conversation), [words]);
}

/** Keeps words that were left out, or takes back those that were kept. `plan` is the one that the turn worked on. */
export function applyVerdict(machine: Machine, conversation: string, wasTyped: boolean, plan?: Place): void {
  const words = takePending(machine, conversation);
  for (const owner of plan ? [conversation, plan] : [conversation])
    (wasTyped ? addWords : dropWords)(machine, owner, words);
}

function takePending(machine: Machine, conversation: string): readonly string[] {
  const words = readWords(machine, pendingOf(conversation));
  dropWords(machine, pendingOf(conversation), words);
  return words;
}

function pendingOf(conversation: string): string {
  return `${conversation} pending`;
}
