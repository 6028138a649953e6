/** Read and update plans from a program, through the same actions as the commands. */

export type { PlanReport, Update } from "./actions/report.ts";
export type { ToolCall } from "./calls/tool-call.ts";
export { PlankeepError } from "./error.ts";
export { type Keeper, type KeeperEvent, type KeeperOptions, type KeeperReply, keeper } from "./keeper.ts";
export { createPlan, type Edited, editPlan, type Plankeep, plankeep } from "./library.ts";
export type { Editor } from "./plan/editing/edit.ts";
export { addPhase, extendPhase } from "./plan/editing/extend.ts";
export { addNote } from "./plan/editing/notes.ts";
export { changeStatus, type StatusChange } from "./plan/editing/status.ts";
export type { NewPhase, NewPlan, NewTask } from "./plan/editing/template.ts";
export { placeById } from "./plan/files/choose.ts";
export { everyPlace } from "./plan/files/discover.ts";
export { loadPlan } from "./plan/files/load.ts";
export { archivedPlaces, findProject, livePlaces, type Place } from "./plan/files/project.ts";
export { type JournalEntry, type Latest, latestFindings, latestProgress } from "./plan/journal/read.ts";
export type { Check, CheckResult, Phase, Plan, Status, Task } from "./plan/model.ts";
export { currentPhase, isFinished, isOpen, isUnverified } from "./plan/model.ts";
export { parsePlan } from "./plan/reading/parse.ts";
