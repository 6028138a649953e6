import { join } from "node:path";
import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { knownRoot } from "./lineage.ts";
import { protocol } from "./protocol.ts";
import { setup } from "./setup.ts";

export const cursor: Host = {
  id: "cursor",
  name: "Cursor",
  program: "cursor-agent",
  conventions,
  shell: { conversation: "CURSOR_CONVERSATION_ID", signs: ["CURSOR_AGENT"], rootOf: knownRoot },
  extendsPath: false,
  userDir: ({ home }) => join(home, ".cursor"),
  protocol,
  setup,
};
