import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";

export const codebuddy: Host = {
  id: "codebuddy",
  name: "CodeBuddy",
  program: "codebuddy",
  conventions,
  shell: { conversation: "CODEBUDDY_SESSION_ID", signs: [] },
  headless,
};
