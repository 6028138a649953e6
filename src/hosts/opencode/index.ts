import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";

export const opencode: Host = { id: "opencode", name: "OpenCode", program: "opencode", conventions };
