/** The settings files that Claude Code introduced, and that CodeBuddy follows. */
import { join } from "node:path";
import type { Payload } from "./payload.ts";
import type { Obstacle } from "./setup.ts";

export interface Settings {
  readonly file: string;
  readonly values: Payload;
}

/** From the weakest to the strongest. */
export function settingsFiles(...folders: (string | undefined)[]): string[] {
  const names = ["settings.json", "settings.local.json"];
  return folders.flatMap((folder) => (folder ? names.map((name) => join(folder, name)) : []));
}

export function hooksSwitchedOff(layers: readonly Settings[]): Obstacle[] {
  const last = layers.findLast(({ values }) => values.disableAllHooks !== undefined);
  if (last?.values.disableAllHooks !== true) return [];
  return [
    { stops: "all", cause: "All hooks are switched off.", fix: `Remove disableAllHooks from ${last.file}.` },
  ];
}
