/** The scripts that stand between a host and our program, so that no host's config has to name a Node. */
import { dirname } from "node:path";
import { SERVER_FLAG } from "../hosts/launch.ts";
import { isWindows, launcherPath, type Machine, programPath } from "../machine.ts";
import batch from "./launchers/plankeep.cmd?raw";
import powershell from "./launchers/plankeep.ps1?raw";
import posix from "./launchers/plankeep.sh?raw";
import standIn from "./launchers/stand-in.ps1?raw";
import type { Runtimes } from "./runtimes.ts";

type Files = Record<string, string>;

/** The folder that a version manager names after a version, as in `.nvm/versions/node/v22.1.0/bin/node`. */
const VERSION_FOLDER = /(?<=\/)v?\d+\.\d+\.\d+(?=\/)/;
const NOTICE =
  "plankeep is off, because it found no Node 20.12 or later. Install one, then run: npx plankeep install";
/** Without it, Windows PowerShell reads a script in a legacy code page. */
const BOM = "\uFEFF";

/** The `bin` folder of the stable copy. */
export function launchers(machine: Machine, { node, runtime }: Runtimes): Files {
  const dist = dirname(programPath(machine, "plankeep.cjs"));
  const forBatch = (path: string) => path.replaceAll("%", "%%");
  return {
    plankeep: fill(posix, {
      DIST: forSh(dist),
      NODE: forSh(node),
      HOOK_RUNTIME: forSh(runtime),
      OTHER_VERSIONS: VERSION_FOLDER.test(node) ? node.split(VERSION_FOLDER).map(forSh).join("*") : "",
      SERVER_FLAG,
      NOTICE,
    }),
    "plankeep.ps1": BOM + fill(powershell, { DIST: forPowerShell(dist), NODE: forPowerShell(node) }),
    ...(isWindows(machine) && {
      "plankeep.cmd": fill(batch, {
        NODE: forBatch(node),
        HOOK_RUNTIME: forBatch(runtime),
        SERVER_FLAG,
        NOTICE,
      })
        // Labels need CRLF.
        .replaceAll("\n", "\r\n"),
      "stand-in.ps1": fill(standIn, { NOTICE }),
    }),
  };
}

/** For another folder on an agent's PATH. These only point to the stable copy, so an upgrade leaves them right. */
export function forwarders(machine: Machine): Files {
  const target = launcherPath(machine);
  const call = `& ${forPowerShell(`${target}.ps1`)} @args`;
  return {
    plankeep: `#!/bin/sh\nexec ${forSh(target)} "$@"\n`,
    "plankeep.ps1": `${BOM}if ($MyInvocation.ExpectingInput) { $input | ${call} } else { ${call} }\nexit $LASTEXITCODE\n`,
  };
}

/** The `bin` folder of the package, which cannot know where it or Node will be. */
export const PACKAGE_LAUNCHERS: Files = {
  plankeep: '#!/bin/sh\nexec node "$(dirname "$0")/../dist/plankeep.cjs" "$@"\n',
  "plankeep.ps1": fill(powershell, { DIST: '"$PSScriptRoot/../dist"', NODE: "'node'" }),
};

function fill(template: string, values: Files): string {
  return template.replace(/@([A-Z_]+)@/g, (whole, name: string) => values[name] ?? whole);
}

function forSh(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** PowerShell takes curly quotes for straight ones. */
function forPowerShell(text: string): string {
  return `'${text.replace(/['\u2018-\u201B]/g, "$&$&")}'`;
}
