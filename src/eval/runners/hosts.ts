// Which host a runner starts, and the credentials that it may have.
import type { Host } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/index.ts";
import type { Env, Machine } from "../../machine.ts";
import type { Manifest, RunnerChoice } from "../experiment.ts";
import { pickVariables } from "../workspace.ts";

export function hostOf({ id }: RunnerChoice): Host | undefined {
  return HOSTS.find((host) => (id === "relay" ? host.headless?.relay : host.id === id));
}

export function credentials(machine: Machine, { passEnv }: Manifest, choice: RunnerChoice): Env {
  const own = choice.id === "relay" ? undefined : hostOf(choice)?.headless?.variables(choice.model);
  return pickVariables(machine.env, [...(own ?? []), ...passEnv]);
}

/** Takes the agents' credentials out of whatever is stored, since reports get passed around. */
export function redactor(machine: Machine, manifest: Manifest): (text: string) => string {
  const secrets = [manifest.runner, manifest.judge]
    .flatMap((choice) => Object.entries(credentials(machine, manifest, choice)))
    .filter(
      ([name, value = ""]) =>
        /KEY|TOKEN|SECRET|PASS|CREDENTIAL|CONFIG_CONTENT/i.test(name) && value.length >= 8,
    );
  return (text) => secrets.reduce((rest, [name, value = ""]) => rest.replaceAll(value, `[${name}]`), text);
}
