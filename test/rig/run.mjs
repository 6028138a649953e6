// Usage: node test/rig/run.mjs [vitest filters and flags]
//        node test/rig/run.mjs --exec COMMAND...
import { join } from "node:path";
import { CHECKOUT } from "./install.mjs";
import { RigError, runOffline } from "./offline.mjs";

const args = process.argv.slice(2);
const vitest = [
  process.execPath,
  join(CHECKOUT, "node_modules/vitest/vitest.mjs"),
  "run",
  "--project",
  "hosts",
];

try {
  if (args.join() === "--exec") throw new RigError("--exec needs a command, such as: --exec node script.mjs");
  process.exitCode =
    args[0] === "--exec"
      ? await runOffline(args.slice(1))
      : await runOffline([...vitest, ...args], { cwd: CHECKOUT });
} catch (error) {
  if (!(error instanceof RigError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
