import { spanEnd } from "../../markdown/blocks.ts";
import { asCode } from "../../markdown/inline.ts";
import { lineEnd } from "../../markdown/lines.ts";
import { cutLines, insert, replace } from "../../markdown/splice.ts";
import type { Phase } from "../model.ts";
import { itemAt } from "../naming.ts";
import { cannotEdit, type Editor, sameText } from "./edit.ts";
import { afterTasks, indentOf } from "./extend.ts";
import { checkLines } from "./template.ts";

/** Gives a phase the checks that `choose` makes of its present ones. One that stays keeps its line and its result. */
export function setChecks(name: string, choose: (commands: readonly string[]) => readonly string[]): Editor {
  return (plan, { source, phases }) => {
    const index = plan.phases.indexOf(itemAt(plan, name) as Phase);
    const item = phases[index];
    if (!item)
      throw cannotEdit(
        `${name} is a task, and only a phase has checks.`,
        "Give the id of a phase, such as 2.",
      );
    const present = item.checks.map(({ command }) => command);
    const wanted = new Set(choose(present));
    const added = [...wanted].filter((command) => !present.includes(command));
    const splices = item.checks.flatMap(({ command, line, commandSpan, resultSpan }) => {
      if (wanted.has(command)) return [];
      const next = added.shift();
      return next
        ? [replace(commandSpan, asCode(next)), replace(resultSpan, "")]
        : cutLines(source, line.at, lineEnd(source, spanEnd(line)));
    });
    const lines = checkLines({ checks: added })
      .map((line) => indentOf(item) + line)
      .join("\n");
    const last = item.checks.at(-1);
    if (lines)
      splices.push(
        last ? insert(lineEnd(source, spanEnd(last.line)), `\n${lines}`) : afterTasks(item, lines),
      );
    return {
      splices,
      took: (after) => {
        const commands = new Set(after.phases[index]?.checks.map(({ command }) => command));
        return (
          sameText(plan, after) &&
          commands.size === wanted.size &&
          [...wanted].every((each) => commands.has(each))
        );
      },
    };
  };
}
