import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";

export const kilo: Host = { id: "kilo", name: "Kilo Code", program: "kilo", conventions };
