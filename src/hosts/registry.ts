/** A host is a folder here, and its line below. */
export { claudeCode } from "./claude-code/index.ts";
export { codebuddy } from "./codebuddy/index.ts";
export { codex } from "./codex/index.ts";
export { copilotCli } from "./copilot-cli/index.ts";
export { cursor } from "./cursor/index.ts";
export { geminiCli } from "./gemini-cli/index.ts";
export { kilo } from "./kilo/index.ts";
export { mastraCode } from "./mastra-code/index.ts";
export { opencode } from "./opencode/index.ts";
export { pi } from "./pi/index.ts";
