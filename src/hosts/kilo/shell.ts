import type { Host } from "../host.ts";

export const shell: Host["shell"] = { conversation: "PLANKEEP_CONVERSATION", signs: ["KILO"] };
