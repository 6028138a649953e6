import { join } from "node:path";
import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { protocol } from "./protocol.ts";
import { setup } from "./setup.ts";
import { shell } from "./shell.ts";

export const mastraCode: Host = {
  id: "mastra-code",
  name: "Mastra Code",
  program: "mastracode",
  conventions,
  shell,
  extendsPath: true,
  userDir: ({ home }) => join(home, ".mastracode"),
  protocol,
  setup,
};
