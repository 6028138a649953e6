import { PlankeepError } from "../../error.ts";
import type { Host } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/index.ts";

export const HOST_IDS = HOSTS.map(({ id }) => id).join(", ");

export function hostById(id: string): Host {
  const host = HOSTS.find((each) => each.id === id);
  if (host) return host;
  throw new PlankeepError("usage", `There is no host ${JSON.stringify(id)}.`, `The hosts are: ${HOST_IDS}.`);
}
