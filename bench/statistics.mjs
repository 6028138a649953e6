import { median } from "simple-statistics";

/** The median, with a 95% interval from the order statistics, which assumes no distribution. */
export function medianWithInterval(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const outside = Math.max(0, Math.floor((sorted.length - 1.96 * Math.sqrt(sorted.length)) / 2) - 1);
  return { median: median(sorted), low: sorted[outside], high: sorted.at(-1 - outside) };
}

/**
 * Calls every measure once a round, and returns each one's samples. A different one goes first each time, and every
 * other round runs backwards, so that none always follows the same neighbour and pays for what that left running.
 * A first round warms up and is dropped.
 */
export async function interleave(rounds, measures) {
  const samples = measures.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (let turn = 0; turn < measures.length; turn++) {
      const step = round % 2 === 0 ? turn : measures.length - turn;
      const index = (round + step) % measures.length;
      const sample = await measures[index](round);
      if (round > 0) samples[index].push(sample);
    }
  }
  return samples;
}

export async function timed(act) {
  const start = performance.now();
  await act();
  return performance.now() - start;
}
