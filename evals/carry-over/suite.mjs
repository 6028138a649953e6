import { evalOf, loadTask, namesIn } from "./task.mjs";

/** Each arm with a way to keep records is told to use it, by a CLAUDE.md of its own. */
export async function suiteOf(set, moreArms = {}) {
  const tasks = await Promise.all(namesIn(set).map(loadTask));
  return {
    skill_name: "plankeep",
    primary: "notes",
    setup: ["node", "{suite}/stage.mjs", "project", "{task}"],
    programs: { gh: "gh.mjs" },
    arms: {
      with_skill: {
        folders: ["arms/plankeep"],
        commands: { plankeep: "../../dist/plankeep.cjs" },
        hooks: { install: ["plankeep", "install", "{host}"] },
      },
      notes: { skill: false, folders: ["arms/notes"] },
      planning_with_files: {
        given: true,
        install_as: "planning-with-files",
        folders: ["arms/planning-with-files"],
      },
      ...moreArms,
    },
    evals: tasks.map((task, index) => evalOf(task, index + 1)),
  };
}
