import { join } from "node:path";
import { xdgDir } from "../../machine.ts";
import type { Host } from "../host.ts";
import { setup } from "../opencode/setup.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";
import { shell } from "./shell.ts";

export const kilo: Host = {
  id: "kilo",
  name: "Kilo Code",
  program: "kilo",
  conventions,
  shell,
  headless,
  extendsPath: true,
  userDir: (machine) => join(xdgDir(machine, "CONFIG"), "kilo"),
  setup,
};
