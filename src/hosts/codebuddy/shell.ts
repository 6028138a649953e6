import type { Host } from "../host.ts";

export const shell: Host["shell"] = {
  conversation: "CODEBUDDY_SESSION_ID",
  signs: ["CODEBUDDY_CURRENT_MODEL_ID"],
};
