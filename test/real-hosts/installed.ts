import { expect, onTestFinished } from "vitest";
import { typedCommand } from "../../src/machine.ts";
import { drivers, world } from "../rig/index.mjs";
import { PLAN } from "../sample.ts";

/** A world in which the packed tarball has been installed for a driver's host. */
export function installedFor(driver, { files = { "task_plan.md": PLAN }, config, flags = [] } = {}) {
  const homeFiles = config ? { ".config/plankeep/config.json": JSON.stringify(config) } : {};
  const place = world({ files, homeFiles });
  onTestFinished(place.close);
  const { status, stderr } = place.plankeep(["install", drivers[driver].host, ...flags]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return place;
}

/** How the skill tells this host's agent to run plankeep. */
export function commandIn(place, driver) {
  const needsPath = ["codex", "codebuddy"].includes(drivers[driver].host);
  return needsPath ? typedCommand(place) : "plankeep";
}

/** Local calls that all differ, since some hosts take a repeated call for a loop. */
export function calls(chat, count) {
  return Array.from({ length: count }, (_, index) => chat.tools.shell(`echo ${index}`));
}
