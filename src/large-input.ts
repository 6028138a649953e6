/** Lets a program prepare for the rare run that has much to read. As a library, plankeep does nothing about it. */
let prepare: (() => void) | undefined;

export function beforeLargeInput(act: () => void): void {
  prepare = act;
}

export function meetLargeInput(): void {
  prepare?.();
  prepare = undefined;
}
