import MarkdownIt from "markdown-it";
import type { Check, Plan, Status, Task } from "./model.ts";

const markdown = new MarkdownIt({ html: true }).disable(["inline", "linkify", "replacements", "smartquotes"]);

/** Reads a plan in the usual template. */
export function parsePlan(text: string): Plan {
  const phases: { id: string; title: string; status: Status; tasks: Task[]; check?: Check }[] = [];
  let [goal, title, section] = ["", "", ""];
  let status: Plan["status"];
  const tokens = markdown.parse(text, {});
  for (const [index, { type, content }] of tokens.entries()) {
    if (type !== "inline") continue;
    const phase = /^Phase \d/.test(section) ? phases.at(-1) : undefined;
    const [, box, task] = /^\[([ x])\] (.*)/.exec(content) ?? [];
    const [, key, value] = /^\*\*(Status|Check):\*\* `?([^`\n]*)/.exec(content) ?? [];
    if (tokens[index - 1]?.type === "heading_open") {
      section = content;
      title ||= content;
      const name = /^Phase \d+: (.*)/.exec(content)?.[1];
      if (name) phases.push({ id: `${phases.length + 1}`, title: name, status: "pending", tasks: [] });
    } else if (section === "Goal" && !key) goal ||= content;
    else if (key === "Status" && !phase) status = value as Status;
    else if (key === "Status" && phase) phase.status = value as Status;
    else if (key === "Check" && phase && value) phase.check = { command: value };
    else if (phase && task) {
      const id = `${phase.id}.${phase.tasks.length + 1}`;
      phase.tasks.push({ id, text: task, status: box === "x" ? "complete" : "pending" });
    }
  }
  return { goal: goal || title, status, phases, decisions: [], errors: [] };
}
