/** A way for a hook to emit text. `reason` accompanies a decision to block or to continue. */
export type Channel = "stdout" | "context" | "reason";

export interface EventFacts {
  /** Whether it fires again and again in one conversation. */
  readonly repeats: boolean;
  /** The channels whose text reaches the model. */
  readonly delivers: readonly Channel[];
}

/** How a host finds and runs anyone's skills and hooks. Paths are relative to a project. */
export interface Conventions {
  /** Folders that mark what is inside as meant for this host. */
  readonly folders: readonly string[];
  readonly skillsDir: string;
  readonly hookFiles: readonly string[];
  /** Files that the host puts into context unasked. */
  readonly instructionFiles: readonly string[];
  /** For plugins that run inside the host: the package that they import, and the file that lists them. */
  readonly plugins?: { readonly api?: string; readonly config: string };
  readonly webTools: readonly string[];
  readonly runsFrontMatterHooks: boolean;
  readonly events: Readonly<Record<string, EventFacts>>;
  /** Further events that the host defines, where it is not known what reaches the model. */
  readonly otherEvents?: readonly string[];
}

export const once = (...delivers: Channel[]): EventFacts => ({ repeats: false, delivers });
export const repeatedly = (...delivers: Channel[]): EventFacts => ({ repeats: true, delivers });
