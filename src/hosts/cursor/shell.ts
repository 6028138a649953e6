import type { Host } from "../host.ts";
import { knownRoot } from "./lineage.ts";

export const shell: Host["shell"] = {
  conversation: "CURSOR_CONVERSATION_ID",
  signs: ["CURSOR_AGENT"],
  rootOf: knownRoot,
};
