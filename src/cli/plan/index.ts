import type { ActionName } from "../../actions/run.ts";
import { choosing } from "./choosing.ts";
import type { PlanCommand } from "./command.ts";
import { making } from "./making.ts";
import { rearranging } from "./rearranging.ts";
import { reporting } from "./reporting.ts";
import { updating } from "./updating.ts";

const COMMANDS: Record<ActionName, PlanCommand> = {
  ...making,
  ...updating,
  ...rearranging,
  ...reporting,
  ...choosing,
};

export const PLAN_COMMANDS: ReadonlyMap<string, PlanCommand> = new Map(Object.entries(COMMANDS));
