import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installEntries } from "../entries.mjs";
import { RUNTIMES, runProcess } from "../processes.mjs";
import { tableByProject } from "../projects.mjs";
import { ms } from "../report.mjs";

const CALLS = 300;
const PLUGIN_HOST = fileURLToPath(new URL("../plugin-host.mjs", import.meta.url));

function measure(place, runtime) {
  // Node would take the installed `.js` for CommonJS.
  const plugin = join(place.base, "plugin.mjs");
  copyFileSync(installEntries(place).plugin, plugin);
  const times = JSON.parse(runProcess(place, [runtime, PLUGIN_HOST, plugin, String(CALLS)]).output);
  return Object.fromEntries(Object.entries(times).map(([name, time]) => [name, ms(time)]));
}

export const title = "The plugin";

export async function* run() {
  yield `The plugin for OpenCode and Kilo Code, called directly; both hosts run it on Bun. Median ms of ${CALLS} events
of each kind.`;
  for (const [name, runtime] of Object.entries(RUNTIMES)) {
    yield `On ${name}:`;
    yield tableByProject((place) => measure(place, runtime));
  }
}
