import type { Host } from "../host.ts";

export const shell: Host["shell"] = { conversation: "CODEX_SESSION_ID", signs: ["CODEX_THREAD_ID"] };
