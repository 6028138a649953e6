import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { HOSTS } from "../../src/hosts/index.ts";
import { protocolOf } from "../../src/hosts/protocols.ts";

const IDS = HOSTS.map(({ id }) => id);

test("every folder is a registered host, under its own name", () => {
  const folders = globSync("src/hosts/*", { onlyDirectories: true }).map((folder) => basename(folder));
  expect(IDS.toSorted()).toEqual(folders.toSorted());
});

test.each(HOSTS.filter(({ protocol }) => protocol))("$id's protocol is found by its id", async (host) => {
  expect(await protocolOf(host.id)).toBe(host.protocol);
});

test("no code outside src/hosts names a host or reaches into its folder", () => {
  const named = new RegExp(`["'\`](${IDS.join("|")})["'\`]|hosts/(${IDS.join("|")})/`);
  // A plan format can bear the name of the tool that writes it.
  const files = globSync(["src/**/*.ts", "scripts/build.mjs"], {
    ignore: ["src/hosts/**", "src/plan/**"],
  });
  expect(files.filter((file) => named.test(readFileSync(file, "utf8")))).toEqual([]);
});
