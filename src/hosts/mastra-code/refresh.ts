/** In a terminal, touching the plugin's file makes the host ask it for fresh instructions, within half a second (0.32.1). */
import { existsSync, utimesSync } from "node:fs";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { conversationFile, removeRecord, writeRecord } from "../../state/records.ts";
import { waitFor } from "../wait.ts";

const PATIENCE_MS = 5000;

export function askForRefresh({ env, now }: Machine): void {
  if (env.PLANKEEP_PLUGIN) utimesSync(env.PLANKEEP_PLUGIN, new Date(now()), new Date(now()));
}

/** Holds the prompt back until the plugin has been asked, so that its very first request is up to date. */
export function awaitRefresh(machine: Machine): void {
  const { PLANKEEP_PLUGIN, PLANKEEP_CONVERSATION } = machine.env;
  if (!PLANKEEP_PLUGIN || !PLANKEEP_CONVERSATION) return;
  const request = requestFile(machine, PLANKEEP_CONVERSATION);
  writeRecord(request, {});
  askForRefresh(machine);
  waitFor(() => !existsSync(request), PATIENCE_MS);
}

export function noteRefreshed(machine: Machine, conversation: string): void {
  bestEffort(() => removeRecord(requestFile(machine, conversation)));
}

function requestFile(machine: Machine, conversation: string): string {
  return conversationFile(machine, conversation, "refresh");
}
