import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";
import { protocol } from "./protocol.ts";
import { obstacles, userDir } from "./settings.ts";
import { packaged, setup } from "./setup.ts";
import { shell } from "./shell.ts";
import { diagnose, mendRecords } from "./trust.ts";

export const codex: Host = {
  id: "codex",
  name: "Codex",
  program: "codex",
  conventions,
  shell,
  headless,
  extendsPath: false,
  userDir,
  protocol,
  setup,
  // 0.146 rejects a whole hooks.json over one resident hook.
  versions: { oldest: "0.146.0", resident: "0.153.0" },
  obstacles,
  diagnose,
  mendRecords,
  packaged,
};
