import { claudeCode } from "./claude-code.mjs";
import { codebuddy, codebuddyTerminal } from "./codebuddy.mjs";
import { codex, codexCodeMode } from "./codex.mjs";
import { mastraCode, mastraCodeTerminal } from "./mastra-code.mjs";
import { kilo, kiloRun, opencode, opencodeRun } from "./opencode.mjs";

export const drivers = {
  "claude-code": claudeCode,
  codex,
  "codex-code-mode": codexCodeMode,
  opencode,
  "opencode-run": opencodeRun,
  kilo,
  "kilo-run": kiloRun,
  codebuddy,
  "codebuddy-terminal": codebuddyTerminal,
  "mastra-code": mastraCode,
  "mastra-code-terminal": mastraCodeTerminal,
};
