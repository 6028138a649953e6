import type { Host } from "../host.ts";

export const shell: Host["shell"] = { conversation: "PI_SESSION_ID", signs: ["PI_CODING_AGENT"] };
