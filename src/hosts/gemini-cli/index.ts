import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { protocol } from "./protocol.ts";
import { obstacles, userDir } from "./settings.ts";
import { setup } from "./setup.ts";
import { shell } from "./shell.ts";

export const geminiCli: Host = {
  id: "gemini-cli",
  name: "Gemini CLI",
  program: "gemini",
  conventions,
  shell,
  extendsPath: false,
  userDir,
  protocol,
  setup,
  obstacles,
};
