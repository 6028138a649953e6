/** What comes from the person in Claude Code: prompts, answers and accepted plans. */
import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { claimRecord, conversationFile } from "../../state/records.ts";
import { acceptedPlan } from "../claude-style.ts";
import { rowsWith } from "../log.ts";
import { fields, items, type Payload, text } from "../payload.ts";
import { answerOf, promptOf, unpicked } from "../words.ts";

const INSERTED_PLAN = /^Implement the following plan:\n[\s\S]*read the full transcript at: /;
const OPENING_BYTES = 256 * 1024;

/** The SDK's types declare a `source`, which 2.1.358 does not send yet. */
export function prompt({ prompt, source }: Payload): Occurrence {
  const isTyped = ["user", "sdk"].includes(text(source) ?? "user") && !INSERTED_PLAN.test(text(prompt) ?? "");
  return isTyped ? promptOf(prompt) : { kind: "prompt" };
}

/** The host asks before it leaves plan mode, in every permission mode and despite an allow rule (2.1.358). */
export function reply(payload: Payload): Occurrence {
  if (payload.tool_name === "ExitPlanMode") return acceptedPlan(payload);
  const { questions, answers, annotations, response, afkTimeoutMs } = fields(payload.tool_response);
  if (afkTimeoutMs !== undefined) return { kind: "working" };
  const typed = items(questions).flatMap((question) => {
    const key = String(question.question);
    const { notes, unanswered } = fields(fields(annotations)[key]);
    // Several picks are joined into one text, in which typed words cannot be told apart.
    const answer = question.multiSelect || unanswered ? undefined : fields(answers)[key];
    return unpicked(question, [answer, notes]);
  });
  return answerOf([...typed, ...unpicked({}, [response])]);
}

/** Transcripts whose first message has been looked at. */
const opened = new Set<string>();

/**
 * "Yes, clear context" opens a new conversation with the accepted plan, and fires no hook for it (2.1.358).
 * Its row in the transcript has a field that no prompt can set.
 */
export function openingPlan(
  { session_id, transcript_path, agent_id }: Payload,
  machine: Machine,
): Occurrence[] {
  const [conversation, path] = [text(session_id), text(transcript_path)];
  if (!conversation || !path || text(agent_id) || opened.has(path)) return [];
  const { rows, end } = rowsWith('"type":"user"', path, 0, OPENING_BYTES);
  // The host writes its log some time after the fact.
  if (rows.length > 0 || end > OPENING_BYTES / 2) opened.add(path);
  const plan = rows.map(({ planContent }) => text(planContent)).find(Boolean);
  const isNews = plan && claimRecord(conversationFile(machine, conversation, "opening-plan"), {});
  return isNews ? [{ kind: "plan-accepted", text: plan }] : [];
}
