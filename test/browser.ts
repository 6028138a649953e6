import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = PROGRAMS.flatMap((program) => folders.map((folder) => join(folder, program)));
  const found = process.env.CHROMIUM || onPath.find((file) => existsSync(file));
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its executable.");
  return found;
}

/** A page in the machine's Chromium that lasts for one test. `options` are Playwright's, such as `colorScheme`. */
export async function openPage(options = {}) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  onTestFinished(() => browser.close());
  return browser.newPage(options);
}
