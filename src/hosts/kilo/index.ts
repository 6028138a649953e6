import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";

export const kilo: Host = {
  id: "kilo",
  name: "Kilo Code",
  program: "kilo",
  conventions,
  shell: { conversation: "PLANKEEP_CONVERSATION", signs: ["KILO"] },
  headless,
};
