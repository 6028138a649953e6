// Usage: npm run bench [-- SECTION...]. Prints Markdown.
import { isOffline, launch } from "../test/rig/index.mjs";
import { describeMachine } from "./report.mjs";
import * as hosts from "./sections/hosts.mjs";
import * as rival from "./sections/rival.mjs";

const SECTIONS = { rival, hosts };

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(SECTIONS, name));

if (unknown) {
  console.error(`There is no section "${unknown}". Name any of: ${Object.keys(SECTIONS).join(", ")}.`);
  process.exitCode = 2;
} else if (isOffline()) {
  console.log(`# Benchmark\n\n${describeMachine()}`);
  for (const name of asked.length > 0 ? asked : Object.keys(SECTIONS)) {
    console.log(`\n## ${SECTIONS[name].title}`);
    for await (const block of SECTIONS[name].run()) console.log(`\n${block}`);
  }
} else {
  await launch(process.argv);
}
