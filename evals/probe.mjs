// What the suites' hidden tests share. Each runs in the folder that an agent worked in.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const load = (path) => import(pathToFileURL(resolve(path)));
export const read = (path) => readFileSync(path, "utf8");

/** Runs the test that the command line names. */
export async function probe(tests) {
  try {
    await tests[process.argv[2]]();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
