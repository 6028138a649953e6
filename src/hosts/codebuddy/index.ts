import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";

export const codebuddy: Host = { id: "codebuddy", name: "CodeBuddy", program: "codebuddy", conventions };
