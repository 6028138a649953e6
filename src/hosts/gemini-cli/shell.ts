import type { Host } from "../host.ts";

export const shell: Host["shell"] = { signs: ["GEMINI_CLI"] };
