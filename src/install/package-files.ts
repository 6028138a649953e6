/** What makes the packed package a plugin, and the repository a marketplace. The build writes these. */
import { description, license, name, version } from "../../package.json";
import { HOSTS } from "../hosts/index.ts";
import { json, under } from "../hosts/setup.ts";
import { PACKAGE_LAUNCHERS } from "./launchers.ts";
import { materialsFor } from "./materials.ts";

const PROGRAM = "`node <this skill's folder>/../../../plankeep.cjs`";

/** The plugin comes from npm, so that nothing built has to be committed. */
const MARKETPLACE = {
  name,
  owner: { name },
  description,
  plugins: [{ name, description, source: { source: "npm", package: name } }],
};

export const packageFiles: Record<string, string> = Object.assign(
  { ".claude-plugin/marketplace.json": json(MARKETPLACE) },
  under("bin/", PACKAGE_LAUNCHERS),
  ...HOSTS.map(({ packaged, extendsPath }) => {
    const where = extendsPath
      ? `If \`plankeep\` is not found, it is ${PROGRAM}.`
      : `Wherever this or its output says \`plankeep\`, type ${PROGRAM}.`;
    return packaged?.files(materialsFor(where, extendsPath), {
      name,
      version,
      description,
      license,
      author: { name },
    });
  }),
);
