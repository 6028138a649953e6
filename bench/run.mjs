// Usage: npm run bench [-- SECTION...]. Prints Markdown.
import { isOffline, launch } from "../test/rig/index.mjs";
import { describeMachine } from "./report.mjs";
import * as board from "./sections/board.mjs";
import * as commands from "./sections/commands.mjs";
import * as hook from "./sections/hook.mjs";
import * as hosts from "./sections/hosts.mjs";
import * as plugin from "./sections/plugin.mjs";
import * as resident from "./sections/resident.mjs";
import * as rival from "./sections/rival.mjs";

const SECTIONS = { rival, hosts, commands, hook, resident, plugin, board };

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(SECTIONS, name));

if (unknown) {
  console.error(`There is no section "${unknown}". Name any of: ${Object.keys(SECTIONS).join(", ")}.`);
  process.exitCode = 2;
} else if (isOffline()) {
  console.log(`# Benchmark\n\n${describeMachine()}`);
  for (const name of asked.length > 0 ? asked : Object.keys(SECTIONS)) {
    console.log(`\n## ${SECTIONS[name].title}`);
    const start = performance.now();
    for await (const block of SECTIONS[name].run()) console.log(`\n${block}`);
    console.error(`(${name} took ${Math.round((performance.now() - start) / 1000)} s)`);
  }
} else {
  await launch(process.argv);
}
