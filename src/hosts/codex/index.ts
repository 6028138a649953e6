import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";

export const codex: Host = { id: "codex", name: "Codex", program: "codex", conventions };
