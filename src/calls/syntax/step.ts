/** The most that is read of a command, or of any one file that it leads to. */
export const MAX_SOURCE_LENGTH = 256 * 1024;

/** One command of a script, in a form that Bash and PowerShell share. An expansion stays as it was typed. */
export interface Step {
  readonly words?: readonly string[];
  /** Variables that it sets: for itself if it has words, and otherwise for what follows. */
  readonly settings?: readonly (readonly [name: string, value: string])[];
  /** What runs first in a shell of its own: substitutions, a subshell, or a group in a pipeline. */
  readonly inner?: readonly Step[];
  /** Runs `body` once for each value. */
  readonly loop?: {
    readonly name: string;
    readonly values: readonly string[];
    readonly body: readonly Step[];
  };
  readonly defines?: { readonly name: string; readonly body: readonly Step[] };
  readonly inputs?: readonly string[];
  readonly outputs?: readonly { readonly path: string; readonly appends: boolean }[];
  /** The text of a here-document. */
  readonly stdin?: string;
  /** It takes the output of the step before it. */
  readonly piped?: boolean;
  /** What follows runs whether or not this did. */
  readonly conditional?: boolean;
  readonly background?: boolean;
}
