import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";

export const mastraCode: Host = {
  id: "mastra-code",
  name: "Mastra Code",
  program: "mastracode",
  conventions,
  shell: { conversation: "PLANKEEP_CONVERSATION", signs: [] },
};
