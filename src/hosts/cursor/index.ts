import { join } from "node:path";
import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { protocol } from "./protocol.ts";
import { setup } from "./setup.ts";
import { shell } from "./shell.ts";

export const cursor: Host = {
  id: "cursor",
  name: "Cursor",
  program: "cursor-agent",
  conventions,
  shell,
  extendsPath: false,
  userDir: ({ home }) => join(home, ".cursor"),
  protocol,
  setup,
};
