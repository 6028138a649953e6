export { PlankeepError } from "./error.ts";
export type { Check, Phase, Plan, Status, Task } from "./plan/model.ts";
export { currentPhase, isFinished } from "./plan/model.ts";
