import type { Register } from "../register.ts";
import { doctorCommand } from "./doctor.ts";
import { entryCommands } from "./entries.ts";
import { installCommands } from "./install.ts";

export const hostCommands: readonly Register[] = [installCommands, doctorCommand, entryCommands];
