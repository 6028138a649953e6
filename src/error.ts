/** A failure that the user can act on: it names the cause and the fix. */
export class PlankeepError extends Error {
  override readonly name = "PlankeepError";

  constructor(
    /** `usage` exits 2; every other code exits 1. */
    readonly code: string,
    message: string,
    readonly fix: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs a file operation, giving `undefined` when the file is absent. Any other failure is still thrown. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Runs a step that is allowed to fail, giving `undefined` if it does. Each caller says why it may. */
export function bestEffort<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
