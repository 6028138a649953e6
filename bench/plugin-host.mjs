// Stands in for OpenCode: loads the plugin, plays one conversation, and prints median times as JSON.
import { pathToFileURL } from "node:url";
import { median } from "simple-statistics";
import { GOAL, HUGE_RESULT, range } from "./projects.mjs";
import { timed } from "./statistics.mjs";

const [file, calls] = process.argv.slice(2);
const sessionID = "conversation";
const client = { session: { get: async () => ({}), messages: async () => ({ data: [] }) } };

let hooks;
const load = await timed(async () => {
  const { default: plugin } = await import(pathToFileURL(file));
  hooks = await plugin.server({ client, directory: process.cwd() });
});
await hooks["chat.message"]({ sessionID }, { message: {}, parts: [{ id: "part", type: "text" }] });

async function call(tool, args, output) {
  const result = { output };
  const before = await timed(() => hooks["tool.execute.before"]({ sessionID, tool }, { args }));
  const after = await timed(() => hooks["tool.execute.after"]({ sessionID, tool }, result));
  return { before, after, recited: result.output.includes(GOAL, output.length) };
}

const [reads, shells, huge] = [[], [], []];
for (const n of range(Number(calls))) {
  reads.push(await call("read", { filePath: `src/export/part-${n}.ts` }, "export const part = 1;\n"));
  shells.push(await call("bash", { command: `npm test -- part-${n} 2>&1 | tail -n 20` }, "ok\n"));
}
for (const n of range(9)) huge.push(await call("read", { filePath: `logs/${n}.txt` }, HUGE_RESULT));

const reciting = [...reads, ...shells].filter(({ recited }) => recited);
const middle = (samples, moment) => median(samples.map((sample) => sample[moment]));
console.log(
  JSON.stringify({
    Loading: load,
    "Before a read": middle(reads, "before"),
    "Before a shell command": middle(shells, "before"),
    "After a call": middle(reads, "after"),
    "After a call, reciting": middle(reciting, "after"),
    "After a 20 MB result": middle(huge, "after"),
  }),
);
