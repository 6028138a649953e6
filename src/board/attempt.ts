import { errorMessage, PlankeepError } from "../error.ts";

export interface Failure {
  readonly ok: false;
  readonly message: string;
  readonly fix?: string;
}

export type Attempt<T> = { readonly ok: true; readonly value: T } | Failure;

/** A file that cannot be read costs its own part of the page and no other. */
export function attempt<T>(read: () => T): Attempt<T> {
  try {
    return { ok: true, value: read() };
  } catch (error) {
    return {
      ok: false,
      message: errorMessage(error),
      fix: error instanceof PlankeepError ? error.fix : undefined,
    };
  }
}
