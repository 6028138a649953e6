// Usage: node test/rig/run.mjs [vitest filters and flags]
//        node test/rig/run.mjs --exec COMMAND...
import { join } from "node:path";
import { CHECKOUT } from "./install.mjs";
import { launch } from "./offline.mjs";

const args = process.argv.slice(2);
const vitest = [
  process.execPath,
  join(CHECKOUT, "node_modules/vitest/vitest.mjs"),
  "run",
  "--project",
  "hosts",
];

if (args[0] === "--exec") await launch(args.slice(1));
else await launch([...vitest, ...args], CHECKOUT);
