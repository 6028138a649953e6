import { claudeCode, claudeCodeTerminal } from "./claude-code.mjs";
import { codebuddy, codebuddyTerminal } from "./codebuddy.mjs";
import { codex, codexCodeMode } from "./codex.mjs";
import { copilotCli, copilotCliTerminal } from "./copilot-cli.mjs";
import { geminiCli, geminiCliTerminal } from "./gemini-cli.mjs";
import { mastraCode, mastraCodeTerminal } from "./mastra-code.mjs";
import { kilo, kiloRun, opencode, opencodeRun } from "./opencode.mjs";
import { pi } from "./pi.mjs";

export const drivers = {
  "claude-code": claudeCode,
  "claude-code-terminal": claudeCodeTerminal,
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
  "gemini-cli": geminiCli,
  "gemini-cli-terminal": geminiCliTerminal,
  "copilot-cli": copilotCli,
  "copilot-cli-terminal": copilotCliTerminal,
  pi,
};

/**
 * The drivers on which a shared test runs. Each lists in `can` what it is there to show:
 *
 * - `work`: a whole conversation, in which text reaches the model in mid-turn
 * - `compact`, `clear`, `delegate`, `fork`, `interrupt`: it can be made to do that
 * - `gate`: it can be kept going; `yield`: it also shows when the gate must give way
 * - `ask`, `plan`: the person can be asked a question, or to accept a plan
 * - `notify`: it shows the person a hook's message
 * - `headless`: the quickest way to one prompt; each host has one such driver
 *
 * `lacks` names what its host has no channel for: `subagent start`, `summariser` or `permission rules`.
 */
export function driversThat(ability) {
  return Object.keys(drivers).filter((name) => drivers[name].can.includes(ability));
}
