import { join } from "node:path";
import type { Host } from "../host.ts";
import { hooksSwitchedOff, settingsFiles } from "../settings.ts";
import { conventions } from "./conventions.ts";
import { protocol } from "./protocol.ts";
import { userDir } from "./sessions.ts";
import { setup } from "./setup.ts";
import { shell } from "./shell.ts";

export const copilotCli: Host = {
  id: "copilot-cli",
  name: "Copilot CLI",
  program: "copilot",
  conventions,
  shell,
  extendsPath: false,
  userDir,
  protocol,
  setup,
  obstacles(machine, project, read) {
    const files = settingsFiles(userDir(machine), project && join(project, ".github", "copilot"));
    return hooksSwitchedOff(files.map((file) => ({ file, values: read(file) })));
  },
};
