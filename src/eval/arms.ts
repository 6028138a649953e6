// What each arm is given: a skill, a plugin, a set of files, or nothing.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parse as parseYaml } from "yaml";
import { bestEffort, PlankeepError } from "../error.ts";
import { HOSTS } from "../hosts/index.ts";
import type { Arm } from "./experiment.ts";
import { SKILL_FILE, skillText } from "./inputs.ts";
import { findFiles } from "./outputs.ts";
import { ARM_NAME, BASELINE, invalidSuite, PLAIN_NAME, SUBJECT, type Suite } from "./suite.ts";

export interface ArmChoices {
  /** The skill or plugin under test. */
  readonly skillDir: string;
  /** Further arms, by name. A folder holds a skill or a plugin, unless it is said to hold `files`. */
  readonly moreArms: Readonly<Record<string, { readonly dir: string; readonly files: boolean }>>;
}

export function armsOf(suite: Suite, suiteDir: string, { skillDir, moreArms }: ArmChoices): Arm[] {
  const declared = [SUBJECT, BASELINE, ...Object.keys(suite.arms)];
  for (const name of Object.keys(moreArms)) {
    if (ARM_NAME.test(name) && (suite.arms[name]?.given || !declared.includes(name))) continue;
    throw new PlankeepError(
      "usage",
      `"${name}" cannot name an arm.`,
      "Use a new name made of a-z, 0-9 and _.",
    );
  }
  return [...new Set([...declared, ...Object.keys(moreArms)])].map((name): Arm => {
    const {
      skill = name !== BASELINE,
      plugin,
      given,
      install_as,
      omit_sections = [],
      folders = [],
    } = suite.arms[name] ?? {};
    const more = Object.hasOwn(moreArms, name) ? moreArms[name] : undefined;
    if (given && !more)
      throw new PlankeepError("usage", `The suite needs the folder of ${name}.`, `Add --arm ${name}=DIR.`);
    if (more?.files) return { name, folders: [...folders, more.dir] };
    if (plugin) return { name, folders, plugin: pluginIn(resolve(suiteDir, plugin)) };
    if (!more && skill === false) return { name, folders };

    const dir = more?.dir ?? (typeof skill === "string" ? resolve(suiteDir, skill) : skillDir);
    if (existsSync(join(dir, SKILL_FILE)) || !isPlugin(dir))
      return {
        name,
        folders,
        skill: { dir, name: install_as ?? skillName(dir), omitSections: omit_sections },
      };
    if (omit_sections.length > 0) throw invalidSuite(`${name} is a plugin, so it has no sections to omit.`);
    return { name, folders, plugin: pluginIn(dir) };
  });
}

const manifests = () => HOSTS.flatMap(({ headless }) => headless?.plugin?.manifest ?? []);
const isPlugin = (dir: string) => manifests().some((manifest) => existsSync(join(dir, manifest)));

function pluginIn(dir: string): Arm["plugin"] {
  if (!isPlugin(dir)) throw invalidSuite(`${dir} is no plugin: it holds no ${manifests().join(" or ")}.`);
  const skills = findFiles(dir, `{,skills/*/}${SKILL_FILE}`).map((path) =>
    skillName(dirname(join(dir, path))),
  );
  return { dir, skills };
}

function skillName(dir: string): string {
  const frontMatter = /^---\r?\n(.*?)\r?\n---/s.exec(skillText(dir))?.[1] ?? "";
  // Hosts accept front matter that YAML does not, and then go by the folder too.
  const name: unknown = bestEffort(() => parseYaml(frontMatter, { logLevel: "error" }).name);
  return typeof name === "string" && PLAIN_NAME.test(name) ? name : basename(dir);
}
