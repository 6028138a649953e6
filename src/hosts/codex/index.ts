import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";
import { protocol } from "./protocol.ts";
import { setup } from "./setup.ts";
import { diagnose, userDir } from "./trust.ts";

export const codex: Host = {
  id: "codex",
  name: "Codex",
  program: "codex",
  conventions,
  shell: { conversation: "CODEX_SESSION_ID", signs: ["CODEX_THREAD_ID"] },
  headless,
  extendsPath: false,
  userDir,
  protocol,
  setup,
  diagnose,
};
