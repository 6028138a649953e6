import { dirname } from "node:path";

/** The folder of the built program. This module is bundled into a chunk, one folder below it. */
export const DIST = dirname(import.meta.dirname);
