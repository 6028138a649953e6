import { bisect, gammaln, mean, sampleStandardDeviation } from "simple-statistics";

/** Every interval here is a 95% interval. */
export type Interval = readonly [low: number, high: number];

const Z = 1.959964;
const NEGLIGIBLE = 1e-9;

export function wilsonInterval(successes: number, trials: number): Interval | undefined {
  if (trials === 0) return undefined;
  const centre = (successes + Z ** 2 / 2) / (trials + Z ** 2);
  const radius =
    (Z / (trials + Z ** 2)) * Math.sqrt((successes * (trials - successes)) / trials + Z ** 2 / 4);
  return [Math.max(0, centre - radius), Math.min(1, centre + radius)];
}

/** The two-sided chance of a split at least this uneven, were wins and losses equally likely. */
export function signTest(wins: number, losses: number): number {
  const n = wins + losses;
  const chance = (k: number) => Math.exp(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1) - n * Math.LN2);
  let tail = 0;
  for (let k = 0; k <= Math.min(wins, losses); k++) tail += chance(k);
  return wins === losses ? 1 : Math.min(1, 2 * tail);
}

/** P(|T| < t) for Student's t with whole degrees of freedom: Abramowitz and Stegun 26.7.3 and 26.7.4. */
function centralMass(t: number, freedom: number): number {
  const angle = Math.atan(t / Math.sqrt(freedom));
  const odd = freedom % 2;
  let series = 0;
  for (let power = odd, term = Math.cos(angle) ** odd; power <= freedom - 2; power += 2) {
    series += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  return odd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}

export function criticalT(freedom: number): number {
  return bisect((t) => centralMass(t, freedom) - 0.95, 1, 13, 100, 1e-9);
}

export interface PairedDifference {
  readonly mean: number;
  /** Absent when the tasks show no spread to estimate it from: a width of zero would claim certainty. */
  readonly interval?: Interval;
  /** Counts of tasks. */
  readonly higher: number;
  readonly lower: number;
  readonly level: number;
  readonly signTestP: number;
}

/**
 * Summarises one difference for each task. Runs and checks within a task are correlated, so the task is the unit.
 * Student's t is used because a bootstrap is far too narrow on the handful of tasks that most suites have.
 */
export function pairedDifference(
  differences: readonly number[],
  bound = Infinity,
): PairedDifference | undefined {
  const { length } = differences;
  if (length === 0) return undefined;
  const centre = mean([...differences]);
  const deviation = length > 1 ? sampleStandardDeviation([...differences]) : 0;
  const radius = deviation > NEGLIGIBLE ? (criticalT(length - 1) * deviation) / Math.sqrt(length) : undefined;
  const higher = differences.filter((difference) => difference > NEGLIGIBLE).length;
  const lower = differences.filter((difference) => difference < -NEGLIGIBLE).length;
  return {
    mean: centre,
    interval:
      radius === undefined
        ? undefined
        : [Math.max(-bound, centre - radius), Math.min(bound, centre + radius)],
    higher,
    lower,
    level: length - higher - lower,
    signTestP: signTest(higher, lower),
  };
}

/** The mean of the figures that are known. */
export function meanOf(figures: readonly (number | undefined)[]): number | undefined {
  const known = figures.filter((figure) => figure !== undefined);
  return known.length > 0 ? mean(known) : undefined;
}
