import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";
import { protocol } from "./protocol.ts";
import { obstacles, userDir, VERSIONS } from "./settings.ts";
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
  versions: VERSIONS,
  obstacles,
  diagnose,
  mendRecords,
  packaged,
};
