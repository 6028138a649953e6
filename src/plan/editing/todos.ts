/** Edits within the YAML of a Cursor plan. */
import { PlankeepError } from "../../error.ts";
import { spanEnd } from "../../markdown/blocks.ts";
import { oneLine } from "../../markdown/inline.ts";
import { insert, replace, type Splice } from "../../markdown/splice.ts";
import { TODO_STATUSES } from "../reading/formats/cursor.ts";
import type { Item } from "../reading/item.ts";
import type { Restatement } from "./restate.ts";

const PLAIN_SCALAR = /^(?!(?:true|false|null|yes|no|on|off)$)[A-Za-z][\w ./(),-]*$/i;

export function restateTodo({ signs: [sign], words, block }: Item, { status }: Restatement): Splice[] {
  const word = TODO_STATUSES[status];
  if (!word) {
    const fix = 'Say what it waits on with `plankeep note error "<reason>"`, or skip it.';
    throw new PlankeepError("cannot-edit", "A Cursor todo has no way to say that it is blocked.", fix);
  }
  if (!sign) return [insert(spanEnd(words), `\n${" ".repeat(block.opening.length)}status: ${word}`)];
  return sign.status === status ? [] : [replace(sign, word)];
}

export function todosLike({ block }: Item, texts: readonly string[], takenIds: readonly string[]): string[] {
  const taken = new Set(takenIds);
  const indent = " ".repeat(block.opening.length);
  return texts.map((text) => {
    const slug =
      text
        .toLowerCase()
        .match(/[a-z][a-z\d]+/g)
        ?.slice(0, 3)
        .join("-") ?? "todo";
    let id = slug;
    for (let count = 2; taken.has(id); count++) id = `${slug}-${count}`;
    taken.add(id);
    return `${block.opening}id: ${asScalar(id)}\n${indent}content: ${asScalar(text)}\n${indent}status: pending`;
  });
}

export function asScalar(text: string): string {
  const line = oneLine(text);
  return PLAIN_SCALAR.test(line) ? line : JSON.stringify(line);
}

export function onlyTodos(): PlankeepError {
  const message = "A Cursor plan is one list of todos, which has no status, checks or phases of its own.";
  return new PlankeepError("cannot-edit", message, "Name a todo instead, or add one to phase 1.");
}
