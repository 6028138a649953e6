import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { scratch } from "../scratch.ts";
import { simplePlan, spawnBoard } from "./project.ts";

const FILES = {
  "task_plan.md": simplePlan("Ship the parser"),
  ".planning/b/task_plan.md": simplePlan("Write the guide"),
};

/** `fetch` would tidy the path and the Host header. */
async function ask(url, options = {}) {
  const [response] = await once(request(url, options).end(), "response");
  return {
    status: response.statusCode,
    headers: response.headers,
    body: (await response.toArray()).join(""),
  };
}

describe("the command", () => {
  test("prints a loopback address first, with a new secret each time", async () => {
    const project = scratch(FILES);
    const urls = [(await spawnBoard(project)).url, (await spawnBoard(project)).url];
    for (const url of urls) expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
    expect(new URL(urls[0]).pathname).not.toBe(new URL(urls[1]).pathname);
    expect((await ask(urls[0])).body).toContain("<title>Ship the parser");
  });

  test("--plan opens that plan, and an unknown one fails", async () => {
    const project = scratch(FILES);
    const { url } = await spawnBoard(project, ["--plan", "b"]);
    expect((await ask(url)).body).toContain("<title>Write the guide");
    expect(project.run(["board", "--plan", "c"])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining('no plan "c"'),
    });
  });

  test("--port is refused while in use, and taken once free", async () => {
    const project = scratch(FILES);
    const first = await spawnBoard(project);
    const { port } = new URL(first.url);
    expect(project.run(["board", "--port", port])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining(`Port ${port} is in use`),
    });
    await first.stop();
    expect(new URL((await spawnBoard(project, ["--port", port])).url).port).toBe(port);
  });

  test.each(["web", "65536", "-1", "80.5"])("--port %s is wrong usage", (port) => {
    expect(scratch().run(["board", "--port", port])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("whole number"),
    });
  });

  test("takes another port while the last one is in use, and offers nothing there to pages of the last", async () => {
    const project = scratch(FILES);
    const first = await spawnBoard(project);
    await ask(`${first.url}key`);
    const { url } = await spawnBoard(project);
    expect(new URL(url).port).not.toBe(new URL(first.url).port);
    expect(await ask(url, { path: "/" })).toMatchObject({ status: 403, headers: { rejoin: "" } });
  });

  test("writes nothing", async () => {
    const project = scratch(FILES);
    const before = readdirSync(project.base, { recursive: true });
    expect((await ask((await spawnBoard(project)).url)).status).toBe(200);
    expect(readdirSync(project.base, { recursive: true })).toEqual(before);
  });
});

describe("the server", () => {
  test("shows nothing without the secret", async () => {
    const { url } = await spawnBoard(scratch(FILES));
    const { pathname } = new URL(url);
    for (const path of [
      "/",
      "/page.css",
      "/key",
      "/?plan=root",
      pathname.slice(0, -2),
      `/${"a".repeat(32)}/`,
      `/${"a".repeat(400)}/`,
    ]) {
      const { status, body } = await ask(url, { path });
      expect([path, status]).toEqual([path, 403]);
      expect(body).not.toContain("Ship");
    }
  });

  test("answers only to its own host names", async () => {
    const { url } = await spawnBoard(scratch(FILES));
    const statusAs = async (host) => (await ask(url, { headers: { host } })).status;
    for (const host of [
      "board.test",
      "localhost.board.test",
      "127.0.0.1.test:80",
      "127.0.0.1:1@board.test",
    ]) {
      expect([host, await statusAs(host)]).toEqual([host, 403]);
    }
    expect(await statusAs("localhost:9000")).toBe(200);
  });

  test("takes GET and HEAD only", async () => {
    const { url } = await spawnBoard(scratch(FILES));
    for (const method of ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"]) {
      expect(await ask(url, { method })).toMatchObject({ status: 405, headers: { allow: "GET, HEAD" } });
    }
    expect(await ask(url, { method: "HEAD" })).toMatchObject({ status: 200, body: "" });
  });

  test("serves its own assets under a strict policy, and no file of the project", async () => {
    const { url } = await spawnBoard(
      scratch({ ...FILES, "docs/task_plan.md": simplePlan("Not a plan of this project") }),
    );
    for (const name of ["", "page.css", "live.js", "icon.svg"]) {
      const { status, headers } = await ask(url + name);
      expect([status, headers["referrer-policy"]]).toEqual([200, "no-referrer"]);
      expect(headers["content-security-policy"]).toMatch(/^default-src 'none'(; [a-z-]+ '(self|none)')+$/);
    }
    expect((await ask(`${url}task_plan.md`)).status).toBe(404);
    expect((await ask(`${url}?plan=../docs`)).body).toContain("There is no plan");
  });

  test("sends the page again only when it changed", async () => {
    const project = scratch(FILES);
    const { url } = await spawnBoard(project);
    const headers = { "if-none-match": (await ask(url)).headers.etag };
    expect(await ask(url, { headers })).toMatchObject({ status: 304, body: "" });
    project.write({ "task_plan.md": simplePlan("Ship the lexer") });
    expect(await ask(url, { headers })).toMatchObject({
      status: 200,
      body: expect.stringContaining("Ship the lexer"),
    });
  });
});
