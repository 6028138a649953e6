import { join } from "node:path";
import type { Host } from "../hosts/host.ts";
import type { Site } from "../hosts/setup.ts";
import { type Machine, typedCommand } from "../machine.ts";
import { forwarders } from "./launchers.ts";
import { readManifest } from "./manifest.ts";
import { materialsFor } from "./materials.ts";

/** A host's folder as it was last set up. `project` is the project's root, for an install that is not the user's own. */
export function siteOf(host: Host, machine: Machine, project: string | undefined): Site {
  const dir = hostDir(host, machine, project);
  const { entry = "resident", isShared = false } = readManifest(machine, dir) ?? {};
  const where = host.extendsPath
    ? `If \`plankeep\` is not found, it is \`${typedCommand(machine)}\`.`
    : `Wherever this or its output says \`plankeep\`, type \`${typedCommand(machine)}\`.`;
  return {
    ...materialsFor(where, host.extendsPath),
    machine,
    scope: project === undefined ? "user" : "project",
    dir,
    entry,
    isShared,
    launchers: forwarders(machine),
  };
}

function hostDir(host: Host, machine: Machine, project: string | undefined): string {
  return project === undefined ? host.userDir(machine) : join(project, host.conventions.folders[0] ?? "");
}
