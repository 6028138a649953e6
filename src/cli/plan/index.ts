import type { Register } from "../program.ts";

export const planCommands: readonly Register[] = [];
