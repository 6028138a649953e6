import type { Host } from "../host.ts";

export const shell: Host["shell"] = { conversation: "COPILOT_AGENT_SESSION_ID", signs: ["COPILOT_CLI"] };
