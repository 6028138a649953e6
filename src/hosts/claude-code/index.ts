import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";

export const claudeCode: Host = { id: "claude-code", name: "Claude Code", program: "claude", conventions };
