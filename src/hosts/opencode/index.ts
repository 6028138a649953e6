import { join } from "node:path";
import { xdgDir } from "../../machine.ts";
import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";
import { setup } from "./setup.ts";
import { shell } from "./shell.ts";

export const opencode: Host = {
  id: "opencode",
  name: "OpenCode",
  program: "opencode",
  conventions,
  shell,
  headless,
  extendsPath: true,
  userDir: (machine) => join(xdgDir(machine, "CONFIG"), "opencode"),
  setup,
};
