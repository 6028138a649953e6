import { delimiter, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { world } from "../rig/index.mjs";
import { CHECKOUT } from "../rig/install.mjs";
import { startRegistry } from "../rig/registry.mjs";
import { GOAL, MARKER, PLAN } from "../sample.ts";
import { calls } from "./installed.ts";

export const OWN = "A hook of the user's own ran.";
const ownHooks = { SessionStart: [{ hooks: [{ type: "command", command: `echo "${OWN}"` }] }] };
export const HOSTS = ["claude-code", "codex"];

/** A user who has a hook of their own in each host. */
export function user({ settings = {}, older = false } = {}) {
  const place = world({
    files: { "task_plan.md": PLAN },
    homeFiles: {
      ".claude/settings.json": JSON.stringify({ hooks: ownHooks, ...settings }),
      ".codex/hooks.json": JSON.stringify({ hooks: ownHooks }),
    },
  });
  onTestFinished(place.close);
  if (older)
    place.env.PATH = join(process.env.RIG_OLDER_HOSTS, "node_modules/.bin") + delimiter + place.env.PATH;
  return place;
}

export const count = (text, part) => text.split(part).length - 1;

/** The plan is heard once, again mid-turn, and without what was added after a web search. */
export async function expectWorking(place, driver, options) {
  const chat = await place.open(driver, options);
  const { web, edit, read } = chat.tools;
  const { main, shown } = await chat.prompt("Carry on.", [
    read("task_plan.md"),
    web(),
    edit("task_plan.md", "- [ ] Handle dates", `- [ ] Handle dates\n- [ ] ${MARKER}`),
    calls(chat, 11),
  ]);
  await chat.close();
  expect(count(main[0].text, GOAL)).toBe(1);
  expect(main[0].text).toContain(OWN);
  const digests = main.slice(4).flatMap(({ latest }) => latest.match(/Plan on file[\s\S]*?Held: .*/g) ?? []);
  expect(digests.at(-1)).toContain(GOAL);
  expect(digests.join()).not.toContain(MARKER);
  expect(place.read("task_plan.md")).toContain(MARKER);
  expect(shown).not.toMatch(/error|plankeep is off/i);
  return main;
}

/** The host's own commands for a plugin. `marketplace` is its folder, and `files` are those of another package. */
export async function addPlugin(place, host, { name = "plankeep", marketplace = CHECKOUT, files } = {}) {
  const [program, add, remove] =
    host === "codex" ? ["codex", "add", "remove"] : ["claude", "install", "uninstall"];
  async function plugin(...args) {
    const child = place.start(program, ["plugin", ...args]);
    child.endInput();
    expect(await child.finished(), child.stderr).toBe(0);
  }
  await startRegistry(place, files);
  await plugin("marketplace", "add", marketplace);
  await plugin(add, `${name}@${name}`);
  return async function removePlugin() {
    await plugin(remove, `${name}@${name}`);
    await plugin("marketplace", "remove", name);
  };
}
