import { median } from "simple-statistics";
import { cli } from "../processes.mjs";
import { editGoal, GOAL, tableByProject } from "../projects.mjs";
import { count, ms } from "../report.mjs";
import { interleave, timed } from "../statistics.mjs";

const ROUNDS = 5;

async function visit(place, files, round) {
  const start = performance.now();
  const board = place.start(process.execPath, [cli(), "board"]);
  const url = await board.nextLine((line) => line.startsWith("http://127.0.0.1"));
  let page;
  async function load(expected, etag = "") {
    const response = await fetch(url, { headers: { "if-none-match": etag } });
    const body = await response.text();
    if (!response.ok && response.status !== 304) throw new Error(`The board answered: ${body}`);
    if (!body.includes(expected)) throw new Error(`The board does not show "${expected}".`);
    if (body) page = { bytes: Buffer.byteLength(body), etag: response.headers.get("etag") };
  }
  await load(GOAL);
  const first = performance.now() - start;
  const unchanged = await timed(() => load("", page.etag));
  const goal = editGoal(place, files, round);
  const changed = await timed(() => load(goal, page.etag));
  await board.kill();
  return { first, unchanged, changed, bytes: page.bytes };
}

async function measure(place, files) {
  const [visits] = await interleave(ROUNDS, [(round) => visit(place, files, round)]);
  const middle = (key) => median(visits.map((one) => one[key]));
  return {
    "From the command to the first page": ms(middle("first")),
    "A poll, with nothing changed": ms(middle("unchanged")),
    "A poll, after an edit": ms(middle("changed")),
    "The page's size, KB": count(middle("bytes") / 1000),
  };
}

export const title = "The board";

export async function* run() {
  yield `Median ms of ${ROUNDS} starts, until the last byte is received. A browser's drawing is not included.`;
  yield tableByProject(measure);
}
