// An npm registry on loopback that has one package: the packed plankeep, or a test's own.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { installed } from "./offline.mjs";

/** Makes it the registry of a world's user. `files` are those of a package to serve instead. */
export async function startRegistry(world, files) {
  const manifest = JSON.parse(
    files?.["package.json"] ?? readFileSync(join(installed().plankeep, "package.json"), "utf8"),
  );
  const { name, version } = manifest;
  const file = `${name}-${version}.tgz`;
  const tarball = files ? packed(world, files) : readFileSync(join(installed().plankeep, "../..", file));
  const server = createServer((request, response) => {
    if (request.url.endsWith(file)) return response.end(tarball);
    if (request.url !== `/${name}`) return response.writeHead(404).end("{}");
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    const versions = { [version]: { ...manifest, dist: { tarball: `${url}/${name}/-/${file}`, integrity } } };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ name, "dist-tags": { latest: version }, versions }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  world.onClose(() => server.close().closeAllConnections());
  world.write({ ".npmrc": `registry=${url}/\nupdate-notifier=false\n` }, world.home);
}

function packed(world, files) {
  world.write(files, join(world.base, "package"));
  return execFileSync("tar", ["-cz", "package"], { cwd: world.base });
}
