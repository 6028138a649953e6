import { createHash } from "node:crypto";
import { type Place, ROOT_ID } from "../plan/files/project.ts";
import type { Plan } from "../plan/model.ts";

export type Role = "name" | "goal" | "phase" | "task" | "reason" | "check";

/** A piece of a plan's text that a hook might repeat. `id` says where it stands, and is not hashed. */
export interface Field {
  readonly role: Role;
  readonly id: string;
  readonly text: string;
}

/** Whether anyone has worded this text. The first plan's name is fixed. */
export function hasWords(role: Role, text: string): boolean {
  return text !== "" && !(role === "name" && text === ROOT_ID);
}

export function fieldsOf(place: Place, plan: Plan): Field[] {
  const fields: Field[] = [];
  const add = (role: Role, id: string, text = "") => hasWords(role, text) && fields.push({ role, id, text });
  add("name", "", place.id);
  add("goal", "", plan.goal);
  for (const phase of plan.phases) {
    add("phase", phase.id, phase.title);
    add("reason", phase.id, phase.reason);
    add("check", phase.id, phase.checks[0]?.command);
    for (const task of phase.tasks) {
      add("task", task.id, task.text);
      add("reason", task.id, task.reason);
    }
  }
  return fields;
}

export function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 22);
}

export function fieldHash({ role, text }: Pick<Field, "role" | "text">): string {
  return hashOf(`${role}\n${text}`);
}
