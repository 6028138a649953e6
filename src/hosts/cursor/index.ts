import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";

export const cursor: Host = {
  id: "cursor",
  name: "Cursor",
  program: "cursor-agent",
  conventions,
  shell: { signs: ["CURSOR_AGENT"] },
};
