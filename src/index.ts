/** Read and update plans from a program. Nothing here prints, and nothing here applies the seal. */
export { PlankeepError } from "./error.ts";
export { placeById } from "./plan/choose.ts";
export { createPlan } from "./plan/create.ts";
export { changeStatus, type Edited, type Editor, type StatusChange } from "./plan/edit.ts";
export { addNote, addPhase, extendPhase } from "./plan/extend.ts";
export { type JournalEntry, type Latest, latestFindings, latestProgress } from "./plan/journal.ts";
export { loadPlan } from "./plan/load.ts";
export type { Check, CheckResult, Phase, Plan, Status, Task } from "./plan/model.ts";
export { currentPhase, isFinished, isOpen, isUnverified } from "./plan/model.ts";
export { parsePlan } from "./plan/parse.ts";
export { archivedPlaces, findProject, livePlaces, type Place } from "./plan/project.ts";
export type { NewPhase, NewPlan, NewTask } from "./plan/template.ts";
export { editPlan } from "./plan/update.ts";
