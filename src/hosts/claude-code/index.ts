import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";
import { protocol } from "./protocol.ts";
import { diagnose, obstacles, userDir } from "./settings.ts";
import { packaged, setup } from "./setup.ts";
import { shell } from "./shell.ts";

export const claudeCode: Host = {
  id: "claude-code",
  name: "Claude Code",
  program: "claude",
  conventions,
  shell,
  headless,
  extendsPath: true,
  userDir,
  protocol,
  setup,
  // Before that, it loads no plugin from the skills folder.
  versions: { oldest: "2.1.157" },
  obstacles,
  diagnose,
  packaged,
};
