import { join } from "node:path";
import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";
import { protocol } from "./protocol.ts";
import { setup } from "./setup.ts";

export const codebuddy: Host = {
  id: "codebuddy",
  name: "CodeBuddy",
  program: "codebuddy",
  conventions,
  shell: { conversation: "CODEBUDDY_SESSION_ID", signs: ["CODEBUDDY_CONVERSATION_MESSAGE_ID"] },
  headless,
  extendsPath: false,
  userDir: ({ env, home }) => env.CODEBUDDY_CONFIG_DIR || join(home, ".codebuddy"),
  protocol,
  setup,
};
