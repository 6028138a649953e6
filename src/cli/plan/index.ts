import type { Register } from "../register.ts";
import { choosing } from "./choosing.ts";
import { making } from "./making.ts";
import { rearranging } from "./rearranging.ts";
import { reporting } from "./reporting.ts";
import { updating } from "./updating.ts";

export const planCommands: readonly Register[] = [making, updating, rearranging, reporting, choosing];
