import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";
import { protocol } from "./protocol.ts";
import { obstacles, userDir } from "./settings.ts";
import { setup } from "./setup.ts";
import { shell } from "./shell.ts";

export const codebuddy: Host = {
  id: "codebuddy",
  name: "CodeBuddy",
  program: "codebuddy",
  conventions,
  shell,
  headless,
  extendsPath: false,
  userDir,
  protocol,
  setup,
  obstacles,
};
