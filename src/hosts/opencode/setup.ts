import { pluginFile, type Setup, type Site, skillFiles } from "../setup.ts";

const FIRST_MESSAGE = `
  const session = { get: async () => ({}), messages: async () => ({ data: [] }) };
  const hooks = await plugin.server({ client: { session }, directory: cwd });
  const parts = [{ id: "part", type: "text" }];
  await hooks["chat.message"]({ sessionID: "session" }, { message: {}, parts });
  return parts[1]?.text;`;

export function setup(site: Site): Setup {
  return {
    files: { ...skillFiles(site), "plugins/plankeep.js": pluginFile(site, "opencode.mjs") },
    entries: {},
    probes: [{ kind: "plugin", program: "opencode.mjs", call: FIRST_MESSAGE }],
  };
}
