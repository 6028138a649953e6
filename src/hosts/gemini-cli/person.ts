/** What comes from the person in Gemini CLI's dialogs (0.72.0). */
import { readFileSync } from "node:fs";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { conversationFile, readRecord, removeRecord, writeRecord } from "../../state/records.ts";
import { fields, items, type Payload, text } from "../payload.ts";
import { answerOf, unpicked } from "../words.ts";

export function answers({ tool_input, tool_response }: Payload): Occurrence {
  const replies = fields(fields(fields(tool_response).llmContent).answers);
  const typed = items(fields(tool_input).questions).flatMap(
    ({ options, placeholder, multiSelect, type }, index) => {
      // Several picks are joined into one text, in which typed words cannot be told apart.
      if (multiSelect || type === "yesno") return [];
      return unpicked({ options: [...items(options), { label: placeholder }] }, [replies[index]]);
    },
  );
  return answerOf(typed);
}

/** A policy can approve a plan in the person's place, with the same result. Only this event shows that they were asked. */
export function noteDialog(payload: Payload, machine: Machine): Occurrence[] {
  if (fields(payload.details).type === "exit_plan_mode") writeRecord(askedFile(payload, machine), {});
  return [];
}

export function acceptedPlan(payload: Payload, machine: Machine): Occurrence {
  const wasAsked = readRecord(askedFile(payload, machine)) !== undefined;
  removeRecord(askedFile(payload, machine));
  const { llmContent, returnDisplay } = fields(payload.tool_response);
  // Only a run with no terminal goes on in YOLO mode. It may have resumed one whose dialog was left open.
  const isByPerson = wasAsked && /^Plan approved\. Switching to (?!YOLO)/.test(String(llmContent));
  const file = isByPerson ? /^Plan approved: (.+)/.exec(String(returnDisplay))?.[1] : undefined;
  const plan = file && text(bestEffort(() => readFileSync(file, "utf8")));
  return plan ? { kind: "plan-accepted", text: plan, file } : { kind: "working" };
}

function askedFile({ session_id }: Payload, machine: Machine): string {
  return conversationFile(machine, String(session_id), "asked");
}
