import { claudeCode } from "./claude-code/index.ts";
import { codebuddy } from "./codebuddy/index.ts";
import { codex } from "./codex/index.ts";
import { cursor } from "./cursor/index.ts";
import type { Host } from "./host.ts";
import { kilo } from "./kilo/index.ts";
import { mastraCode } from "./mastra-code/index.ts";
import { opencode } from "./opencode/index.ts";

export const HOSTS: readonly Host[] = [claudeCode, codex, cursor, opencode, kilo, codebuddy, mastraCode];
