const POLL_MS = 25;

/** Blocks until `find` gives something, or time is up. It is for a hook's own process, which has nothing else to do. */
export function waitFor<T>(find: () => T, patienceMs: number): T {
  const idle = new Int32Array(new SharedArrayBuffer(4));
  for (let waited = 0; ; waited += POLL_MS) {
    const found = find();
    if (found || waited >= patienceMs) return found;
    Atomics.wait(idle, 0, 0, POLL_MS);
  }
}
