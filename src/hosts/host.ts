import type { Machine } from "../machine.ts";
import type { Conventions } from "./conventions.ts";
import type { Headless } from "./headless.ts";
import type { Protocol } from "./protocol.ts";
import type { Obstacle, PackagedPlugin, Problem, ReadConfig, RecordEdit, Setup, Site } from "./setup.ts";

/** Everything that plankeep knows about one agent host. */
export interface Host {
  /** Also the name of its folder. */
  readonly id: string;
  readonly name: string;
  /** Its executable. */
  readonly program: string;
  readonly conventions: Conventions;
  /** Variables set in the agent's shell: one that names the conversation, and others that give the host away. */
  readonly shell: {
    readonly conversation?: string;
    readonly signs: readonly string[];
    /** For a host whose subagents' shells have an id of their own: the conversation that it belongs to. */
    rootOf?(machine: Machine, id: string): string | undefined;
  };
  /** Whether an install can put `plankeep` on the agent's PATH. */
  readonly extendsPath: boolean;
  /** Absent for a host that runs us as a plugin and has no hooks to call. */
  readonly protocol?: Protocol;
  readonly headless?: Headless;
  /** Its folder in the user's home. In a project it is the first of `conventions.folders`. */
  userDir(machine: Machine): string;
  setup(site: Site): Setup;
  /** The oldest version that plankeep works in, and the oldest that takes resident hooks. */
  readonly versions?: { readonly oldest: string; readonly resident?: string };
  /** Settings that an install cannot get past: an administrator's, the user's, and those of `project`. */
  obstacles?(machine: Machine, project: string | undefined, read: ReadConfig): Obstacle[];
  /** What the person has yet to do in the host before a complete install works. */
  diagnose?(site: Site, read: ReadConfig): Problem[] | Promise<Problem[]>;
  /** What its own records need, once entries of ours are out of its configs. `after` reads those as they will be. */
  mendRecords?(site: Site, before: ReadConfig, after: ReadConfig): RecordEdit | undefined;
  readonly packaged?: PackagedPlugin;
}
