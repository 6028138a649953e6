// Compares all of a user's files, before plankeep came and after it has gone.
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CHECKOUT } from "../rig/install.mjs";
import { GOAL } from "../sample.ts";
import { addPlugin, expectWorking, HOSTS, OWN, user } from "./user.ts";

const STATE = "my home/.local/state/plankeep";
const PLAN_FILES = /^my project\/(task_plan|findings|progress)\.md$/;
/** What the hosts and Node write or not by the clock, with or without a plugin. */
const BY_CHANCE =
  /\/(telemetry|backups|node-compile-cache|shell[-_]snapshots|\.codex\/\.?tmp)(\/|$)|\.sqlite|\.lock$/;

/** Every file, folder and link in a world. */
function everything({ base }) {
  const contentOf = (path) => (lstatSync(path).isFile() ? readFileSync(path, "latin1") : "");
  const walk = (folder) =>
    readdirSync(join(base, folder), { withFileTypes: true }).flatMap((entry) => {
      const name = join(folder, entry.name);
      return [[name, contentOf(join(base, name))], ...(entry.isDirectory() ? walk(name) : [])];
    });
  return new Map(walk(""));
}

/** The paths that differ, with ids left out, and with the plugin's name and its cached files made alike. */
function changedSince(before, place, plugin = "plankeep") {
  const after = everything(place);
  const changed = [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => before.get(name) !== after.get(name) && !BY_CHANCE.test(name))
    .map((name) =>
      name
        .replace(/-tmp-[^/]+/, "PROJECT")
        .replaceAll(plugin, "plankeep")
        .replace(/(plugins\/cache\/plankeep\/plankeep|\.npm\/[^/]+|sessions)\/.*/, "$1")
        .replace(/[\da-f-]{32,}|[\dTZ-]{20,}/g, "ID"),
    );
  return [...new Set(changed)].sort();
}

/** A plugin with a hook and a server that do nothing. */
const OTHER = {
  "package.json": '{"name": "anyplugin", "version": "1.0.0"}',
  ".claude-plugin/plugin.json": '{"name": "anyplugin", "version": "1.0.0"}',
  "hooks/hooks.json": JSON.stringify({
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: "true" }] }] },
  }),
  ".mcp.json": JSON.stringify({
    mcpServers: { hooks: { command: "node", args: [join(CHECKOUT, "test/rig/mcp-server.mjs")] } },
  }),
};

describe.each(HOSTS)("%s", (host) => {
  /** Someone who has used the host, and has a plan in git. */
  async function regular() {
    const place = user();
    execFileSync("git", ["add", "."], { cwd: place.root, env: place.env });
    await converse(place);
    return place;
  }

  async function converse(place, options) {
    const chat = await place.open(host, options);
    const { read, web, edit, shell } = chat.tools;
    const steps = [
      read("task_plan.md"),
      web(),
      edit("task_plan.md", "Handle quotes", "Handle all quotes"),
      shell("true"),
    ];
    const { main } = await chat.prompt("Carry on.", steps);
    await chat.close();
    return main[0].text;
  }

  async function work(place) {
    await expectWorking(place, host);
    expect(place.plankeep(["done", "2.1"]).status).toBe(0);
    expect(place.read(".git/config")).toContain("plankeep");
    expect(readdirSync(join(place.base, STATE, "words"))).not.toEqual([]);
  }

  let ofAnyPlugin: string[] | undefined;
  /** What differs, besides plan files and what the host leaves of any plugin. */
  async function leftovers(before, place) {
    ofAnyPlugin ??= await leftByAnyPlugin();
    return changedSince(before, place).filter(
      (name) => !ofAnyPlugin.includes(name) && !PLAN_FILES.test(name),
    );
  }

  async function leftByAnyPlugin() {
    const place = await regular();
    const plugins = [{ name: "anyplugin", source: { source: "npm", package: "anyplugin" } }];
    const listing = JSON.stringify({ name: "anyplugin", owner: { name: "anyone" }, plugins });
    place.write({ "market/.claude-plugin/marketplace.json": listing }, place.base);
    const before = everything(place);
    const remove = await addPlugin(place, host, {
      name: "anyplugin",
      marketplace: join(place.base, "market"),
      files: OTHER,
    });
    await converse(place);
    await remove();
    return changedSince(before, place, "anyplugin");
  }

  test("uninstall --purge leaves nothing, and the host's configs as they were", async () => {
    const place = await regular();
    const before = everything(place);
    place.plankeep(["install", host]);
    await work(place);
    expect(place.plankeep(["uninstall", host, "--purge"]).status).toBe(0);

    expect(await leftovers(before, place)).toEqual([]);
    expect(
      changedSince(before, place).filter((name) => /settings\.json|hooks\.json|\.toml/.test(name)),
    ).toEqual([]);
  });

  test("the marketplace's plugin recites and seals, and its removal leaves only what a purge then takes", async () => {
    const place = await regular();
    const before = everything(place);
    const remove = await addPlugin(place, host);
    await work(place);
    expect(place.plankeep(["doctor", host]).stdout).toMatch(/: working\n.*from a marketplace/);
    expect(place.plankeep(["uninstall", "--purge"]).stdout).toContain("Nothing was purged");
    await remove();

    // Only Claude Code has a folder that it deletes along with a plugin. Neither runs any of its code at removal.
    expect(existsSync(join(place.base, STATE))).toBe(host === "codex");
    const outermost = (await leftovers(before, place)).filter(
      (name) => !/plankeep\/|\.planning\//.test(name),
    );
    expect(outermost).toEqual([
      "my home/.local",
      "my home/.local/state",
      STATE,
      "my project/.git/config",
      "my project/.git/info/attributes",
      "my project/.planning",
    ]);
    expect(place.plankeep(["uninstall", "--purge"]).status).toBe(0);
    expect(await leftovers(before, place)).toEqual([]);
    expect(await converse(place)).not.toContain(GOAL);
  });
});

test("a hook that the user added in Codex after ours is still trusted after uninstall", async () => {
  const place = user();
  const file = join(place.home, ".codex/hooks.json");
  const theirs = JSON.parse(place.read(file)).hooks.SessionStart;
  place.write({ [file]: "{}" });
  place.plankeep(["install", "codex"]);
  const { hooks } = JSON.parse(place.read(file));
  place.write({
    [file]: JSON.stringify({ hooks: { ...hooks, SessionStart: [...hooks.SessionStart, ...theirs] } }),
  });
  await (await place.open("codex")).close();
  place.plankeep(["uninstall"]);
  const { main } = await (await place.open("codex", { trusted: false })).prompt("Carry on.");
  expect(main[0].text).toContain(OWN);
});
