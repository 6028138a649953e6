import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import { type Machine, xdgDir } from "../../machine.ts";
import { fields, text } from "../payload.ts";

const SEARCHES_ITSELF = /(^|["=])(anthropic|openai)\//;

/**
 * Without a Tavily key, Anthropic and OpenAI models get their provider's own web search, which runs where
 * no hook sees it (0.32.1). Only settings that name other models throughout rule that out.
 */
export function providerMaySearch(machine: Machine, args: readonly string[]): boolean {
  if (machine.env.TAVILY_API_KEY) return false;
  const settings = bestEffort(() => readFileSync(join(appDataDir(machine), "settings.json"), "utf8"));
  const models = fields(fields(settings).models);
  if (text(models.activeModelPackId) || !text(fields(models.modeDefaults).build)) return true;
  return [JSON.stringify(models.modeDefaults), ...args].some((value) => SEARCHES_ITSELF.test(value));
}

export function appDataDir(machine: Machine): string {
  return machine.env.MASTRA_APP_DATA_DIR || join(dataHome(machine), "mastracode");
}

function dataHome(machine: Machine): string {
  if (process.platform === "darwin") return join(machine.home, "Library/Application Support");
  return (process.platform === "win32" && machine.env.APPDATA) || xdgDir(machine, "DATA");
}
