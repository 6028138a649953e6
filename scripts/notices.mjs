import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^[^\0]*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** The licence of every package that one of these bundled modules comes from. */
export function licenceNotices(moduleIds) {
  const folders = new Set([...moduleIds].flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
  const notices = [...new Set([...folders].map(noticeFor))].sort();
  return ["plankeep bundles these packages.\n", ...notices].join(`\n${"-".repeat(80)}\n`);
}

function noticeFor(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|third.?party)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return `${name} ${version} (${license})\n\n${texts.join("\n\n")}\n`;
}
