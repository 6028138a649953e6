import { expect, onTestFinished } from "vitest";
import { HOSTS } from "../../src/hosts/index.ts";
import { typedCommand } from "../../src/machine.ts";
import { drivers, world } from "../rig/index.mjs";
import { PLAN } from "../sample.ts";

/** A world in which the packed tarball has been installed for a driver's host. */
export function installedFor(
  driver,
  { files = { "task_plan.md": PLAN }, config, flags = [], home = {} } = {},
) {
  const homeFiles = config ? { ".config/plankeep/config.json": JSON.stringify(config) } : {};
  const place = world({ files, homeFiles: { ...homeFiles, ...home } });
  onTestFinished(place.close);
  const { status, stderr } = place.plankeep(["install", drivers[driver].host, ...flags]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return place;
}

/** How the skill tells this host's agent to run plankeep. */
export function commandIn(place, driver) {
  const { extendsPath } = HOSTS.find(({ id }) => id === drivers[driver].host);
  return extendsPath ? "plankeep" : typedCommand(place);
}

/** Local calls that all differ, since some hosts take a repeated call for a loop. */
export function calls(chat, count) {
  return Array.from({ length: count }, (_, index) => chat.tools.shell(`echo ${index}`));
}

/** Compacts the conversation in mid-turn, as a full context does, and gives the first request after that. */
export async function afterCompaction(chat, driver, prompt = "Go on.") {
  if (drivers[driver].hasCompactionCooldown && chat.requests.some(({ kind }) => kind === "compaction")) {
    await chat.compact();
    return (await chat.prompt(prompt)).main[0];
  }
  const [first, second] = ["a", "b"].map((word) => chat.tools.shell(`echo ${word}${chat.requests.length}`));
  const { requests } = await chat.prompt(prompt, [{ ...first, tokens: drivers[driver].fullContext }, second]);
  const compaction = requests.findIndex(({ kind }) => kind === "compaction");
  expect(compaction).toBeGreaterThan(0);
  const later = requests.slice(compaction).filter(({ kind }) => kind === "main");
  // There one more request, with the whole history, races with the summariser's.
  const request = later.at(drivers[driver].compactsInBackground ? -1 : 0);
  return Object.assign(request, { summariser: requests[compaction] });
}
