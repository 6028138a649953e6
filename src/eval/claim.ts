import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, PlankeepError } from "../error.ts";
import { isRunning } from "./process.ts";

/** Keeps a folder to one process, until released. It goes by process id, so a kill leaves no lock to wait out. */
export function claim(dir: string): () => void {
  const file = join(dir, "running.pid");
  const holder = Number(ifPresent(() => readFileSync(file, "utf8")));
  if (holder > 0 && holder !== process.pid && isRunning(holder)) {
    throw new PlankeepError(
      "running",
      `Process ${holder} is at work in ${dir}.`,
      `Wait for it, or delete ${file} if it is not plankeep.`,
    );
  }
  writeFileSync(file, `${process.pid}`);
  return () => rmSync(file, { force: true });
}
