import type { Conventions } from "../conventions.ts";
import { conventions as opencode } from "../opencode/conventions.ts";

/** Kilo Code is built on OpenCode, and differs in where it looks. */
export const conventions: Conventions = {
  ...opencode,
  folders: [".kilo", ".kilocode"],
  skillsDir: ".kilo/skills",
  plugins: { api: "@kilocode/plugin", config: "kilo.{json,jsonc}" },
  hookFiles: [".kilo", ".kilocode"].flatMap((root) => [
    `${root}/plugins/*.{js,ts}`,
    `${root}/plugin/*.{js,ts}`,
  ]),
};
