/** Changes what the goal, a phase, a task or a note says, and nothing else about it. */
import { PlankeepError } from "../../error.ts";
import type { Span } from "../../markdown/blocks.ts";
import { asMarkdown, oneLine } from "../../markdown/inline.ts";
import { insert, replace, type Splice, spliceText } from "../../markdown/splice.ts";
import { type Plan, textOf } from "../model.ts";
import { entryAt } from "../naming.ts";
import type { Item } from "../reading/item.ts";
import type { NoteItem } from "../reading/notes.ts";
import { isYaml, type Outline } from "../reading/outline.ts";
import { parsePlan } from "../reading/parse.ts";
import { isInBold } from "../reading/worded.ts";
import { type Editor, namedIn, sameText } from "./edit.ts";
import { locate } from "./locate.ts";
import { noteMarkdown, taskWords, titleMarkdown } from "./template.ts";
import { asScalar } from "./todos.ts";

/** `name` is `goal`, or whatever `entryAt` takes. */
export function reword(name: string, raw: string): Editor {
  const text = oneLine(raw);
  if (text === "")
    throw new PlankeepError(
      "usage",
      "The new text is empty.",
      "To take an entry out, use `plankeep remove`.",
    );
  return (plan, outline) => {
    if (name === "goal")
      return {
        splices: [goalSplice(outline, text)],
        took: (after) => sameText({ ...plan, goal: text }, after),
      };
    const entry = entryAt(plan, name);
    const found = locate(plan, outline, entry);
    const splices =
      found.kind === "phase" || found.kind === "task"
        ? [found.item, ...found.item.repeats].map((item) => itemSplice(outline, item, found.kind, text))
        : noteSplices(found.item as NoteItem, noteMarkdown(found.kind, text, ""));
    const expected = namedIn(plan).map((each) => (each === entry ? text : textOf(each)));
    return { splices, took: (after: Plan) => namedIn(after).map(textOf).join("\n") === expected.join("\n") };
  };
}

function itemSplice(outline: Outline, { block, words, label }: Item, kind: string, text: string): Splice {
  if (isYaml(outline, words)) return replace(words, asScalar(text));
  const isRow = block.kind === "row";
  const lead = outline.source
    .slice(isRow ? outline.source.lastIndexOf("|", words.at) + 1 : block.at, words.at)
    .trimStart();
  // A phase that had only its label gets a title after it.
  const separator = words.text === "" && label ? ": " : "";
  const isListed = kind === "task" && !isRow && block.kind !== "heading";
  const markdown = isListed
    ? taskWords(text, label && label.span.at < words.at ? "1.1 " : "")
    : titleMarkdown(text, lead.replaceAll("**", "") + separator);
  return replace(
    words,
    separator + balanced(lead, words, isRow ? markdown.replaceAll("|", "\\|") : markdown),
  );
}

/** Where the old words opened or closed bold that reaches beyond them, the new ones do so too. */
function balanced(lead: string, words: Span, markdown: string): string {
  if (!isInBold(words.text, words.text.length)) return markdown;
  return isInBold(lead, lead.length) ? `${markdown}**` : `**${markdown}`;
}

function noteSplices({ parts, block }: NoteItem, markdown: string): Splice[] {
  const text = block.kind === "row" ? markdown.replaceAll("|", "\\|") : markdown;
  return parts.map((part, index) => replace(part, index === 0 ? text : ""));
}

function goalSplice(outline: Outline, text: string): Splice {
  const { source, goal, bodyAt } = outline;
  const words = goal?.words;
  if (words && isYaml(outline, words)) return replace(words, asScalar(text));
  const splice = (markdown: string) =>
    words
      ? replace(words, markdown)
      : insert(bodyAt, bodyAt > 0 ? `\n\nGoal: ${markdown}\n` : `Goal: ${markdown}\n\n`);
  return splice(asMarkdown(text, (markdown) => parsePlan(spliceText(source, [splice(markdown)])).goal));
}
