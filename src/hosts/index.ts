import type { Host } from "./host.ts";
import * as registry from "./registry.ts";

export const HOSTS: readonly Host[] = Object.values(registry);
