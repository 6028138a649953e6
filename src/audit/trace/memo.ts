import type { System } from "./process.ts";
import type { Value } from "./value.ts";

/** A call that takes fewer steps is simply followed again, and so sees what has changed around it since. */
const COSTLY = 150;

/** A message for a log, which is neither a path nor SQL, makes no difference to where text goes. */
const PROSE = /^(?!\W*(select|insert|update|with))\S* \S+ \S/i;

/** The calls of one function. Without it, helpers that call helpers would take exponential time. */
export class Calls<Result> {
  readonly #costly = new Map<string, Result>();
  #active = false;

  constructor(private readonly system: System) {}

  /** Gives `undefined` for a call from within itself, and once the steps have run out. */
  follow(args: readonly Value[], run: () => Result): Result | undefined {
    if (this.#active) return undefined;
    const known = this.#costly.size > 0 && this.#costly.get(likeness(args) ?? "?");
    if (known) return known;
    if (!this.system.mayDescend()) return undefined;
    const before = this.system.steps;
    this.#active = true;
    const result = run();
    this.#active = false;
    const key = this.system.steps - before > COSTLY ? likeness(args) : undefined;
    if (key !== undefined) this.#costly.set(key, result);
    return result;
  }
}

/** Equal for arguments that lead to the same result. Arguments that hold a function have none. */
function likeness(args: readonly Value[]): string | undefined {
  let hasFunction = false;
  const describe = ({ texts, cargo, things }: Value, depth: number): string => {
    const inner = things.map(({ call, absorb, items, fields }) => {
      hasFunction ||= depth === 0 && Boolean(call ?? absorb);
      return depth < 2 ? [...items, ...fields.values()].map((each) => describe(each, depth + 1)) : [];
    });
    return `(${texts.filter((text) => !PROSE.test(text)).sort()};${cargo.map(({ name }) => name)};${inner})`;
  };
  const key = args.map((each) => describe(each, 0)).join("");
  return hasFunction ? undefined : key;
}
