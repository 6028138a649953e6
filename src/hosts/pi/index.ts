import { join } from "node:path";
import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { setup } from "./setup.ts";
import { shell } from "./shell.ts";

export const pi: Host = {
  id: "pi",
  name: "Pi",
  program: "pi",
  conventions,
  shell,
  extendsPath: true,
  userDir: ({ env, home }) =>
    env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|[\\/])/, () => home) || join(home, ".pi", "agent"),
  setup,
};
