import { commandFiles, pluginFile, type Setup, type Site } from "../setup.ts";

const FIRST_PROMPT = `
  const handlers = {};
  plugin({ on: (name, handler) => (handlers[name] = handler) });
  const sessionManager = { getSessionId: () => "doctor", getHeader() {}, getEntries: () => [] };
  const context = { cwd, sessionManager, ui: { notify() {} } };
  await handlers.session_start({ reason: "startup" }, context);
  return (await handlers.before_agent_start({}, context))?.message.content;`;

export function setup(site: Site): Setup {
  return {
    files: {
      "skills/plankeep/SKILL.md": site.skill,
      ...commandFiles(site, "prompts"),
      "extensions/plankeep.js": pluginFile(site, "pi.mjs"),
    },
    entries: {},
    probes: [{ kind: "plugin", program: "pi.mjs", call: FIRST_PROMPT }],
    nextStep: site.scope === "project" ? "Trust the project when Pi asks." : undefined,
  };
}
