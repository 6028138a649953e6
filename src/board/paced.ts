/** A result serves for this many times as long as it took, which bounds the board's load on a large project. */
const REST_FACTOR = 10;

/** Gives a way to work with what `make` returns, which is made anew once the work on the last has been rested off. */
export function paced<T>(make: () => T): <R>(work: (made: T) => R) => R {
  let kept: { made: T } | undefined;
  let goodUntil = 0;
  return (work) => {
    const start = performance.now();
    if (!kept || start > goodUntil) kept = { made: make() };
    const result = work(kept.made);
    goodUntil = Math.max(goodUntil, start + (performance.now() - start) * REST_FACTOR);
    return result;
  };
}
