// Conversations in a real host that differ only in which planning tool is installed.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { drivers, installed, timesAdded, world } from "../test/rig/index.mjs";
import { plankeep } from "./processes.mjs";
import { GOAL, PROJECTS, range } from "./projects.mjs";

export const NO_TOOL = { name: "No tool", install() {} };

export const PLANKEEP = {
  name: "plankeep",
  skill: "plankeep",
  install: (place, host) => plankeep(place, ["install", host]),
};

export const IDLE_HOOK = {
  name: "A hook that does nothing",
  install(place, host) {
    PLANKEEP.install(place, host);
    const dist = join(place.home, ".local/share/plankeep/dist");
    cpSync(new URL("idle-server.cjs", import.meta.url), join(dist, "serve.cjs"));
    place.write(
      { "hook.cjs": 'const fs = require("node:fs"); fs.readFileSync(0); fs.writeSync(1, "{}");' },
      dist,
    );
  },
};

export const PLANNING_WITH_FILES = {
  name: "planning-with-files",
  skill: "planning-with-files",
  install({ home }) {
    const source = join(installed().modules, "planning-with-files");
    cpSync(source, join(home, ".claude/skills/planning-with-files"), { recursive: true });
  },
};

/** Runs `act` on one conversation for each arm, in the usual project, each with its skill already invoked. */
export async function withArms(driver, arms, act) {
  const places = arms.map(() => world({ files: PROJECTS.Usual() }));
  try {
    const sessions = [];
    for (const [index, arm] of arms.entries()) {
      const place = places[index];
      arm.install(place, drivers[driver].host);
      const chat = await place.open(driver, { timed: true });
      await chat.prompt(
        "Pick up the task.",
        arm.skill && chat.tools.skill ? [chat.tools.skill(arm.skill)] : [],
      );
      sessions.push({ place, chat });
    }
    const result = await act(sessions);
    for (const [index, { name, skill }] of arms.entries()) {
      const recited = timesAdded(GOAL, sessions[index].chat.requests) > 0;
      if (skill && !recited)
        throw new Error(`${name} never recited in ${driver}, so its hooks are not running.`);
    }
    return result;
  } finally {
    for (const place of places) await place.close();
  }
}

export const WORK = "5 reads, 4 shell commands and a write";

/** Ten calls. Each names a new file, because hosts answer a repeated call from memory. */
export function tenCalls({ place, chat }, round) {
  const { read, shell, write } = chat.tools;
  return range(10).map((n) => {
    const file = `src/step-${round}-${n}.ts`;
    const content = `export const step = ${n};\n`;
    if (n === 9) return write(file, content);
    place.write({ [file]: content });
    return n % 2 === 0 ? read(file) : shell(`wc -l ${file}`);
  });
}
