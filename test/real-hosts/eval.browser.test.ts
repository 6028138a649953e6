import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { openPage } from "../browser.ts";
import { exists, lab } from "../eval/lab.ts";

const MARKUP = '</pre></script><script>document.title="changed"</script><img src=marker.png>&amp;';

async function openReport(options) {
  const prompt = `with_skill write page.html ${MARKUP}\nwith_skill say excellent\nall say ${"long".repeat(200)}`;
  const { evaluate, root, read } = lab([
    { name: "<i>one</i>", prompt, checks: [exists("page.html"), { ...exists("none"), text: MARKUP }] },
  ]);
  evaluate("--compare");
  const page = await openPage(options);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(join(root, "out/report.html")).href);
  await page.locator(".round > summary").click();
  return { page, requests, read };
}

test("the report stands alone, draws its charts, and shows outputs side by side as text", async () => {
  const { page, requests } = await openReport();
  const [subject, baseline] = await page.locator(".sides section").all();
  await subject.getByText("page.html (added)").click();

  expect(await subject.locator("pre:visible").textContent()).toBe(MARKUP);
  expect(await page.title()).toBe("Evaluation of be-thorough");
  expect(await page.locator("script, img, i").count()).toBe(0);
  expect(requests).toHaveLength(1);

  const [left, right] = [await subject.boundingBox(), await baseline.boundingBox()];
  expect(right.y).toBe(left.y);
  expect(right.x).toBeGreaterThanOrEqual(left.x + left.width);
  const [bar, track] = [
    await page.locator("rect.subject").boundingBox(),
    await page.locator("svg").first().boundingBox(),
  ];
  expect(bar.width / track.width).toBeCloseTo(0.5, 1);
});

test("the report fits a phone", async () => {
  const { page } = await openReport({ viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
});

test("junit.xml is well formed", async () => {
  const { page, read } = await openReport();
  const failed = await page.evaluate((xml) => {
    const failures = new DOMParser()
      .parseFromString(xml, "text/xml")
      .querySelectorAll("parsererror, testcase:has(failure)");
    return Array.from(failures, (element) => element.getAttribute("name"));
  }, read("out/junit.xml"));
  expect(failed).toEqual([`${MARKUP} (run 1)`]);
});

const LONG = "a_very_long_name".repeat(8);

async function openTroubledReport(options) {
  const coloured = { type: "command", text: "It builds", run: "printf '\\033[31mred\\033[0m'; exit 1" };
  const { evaluate, root } = lab(
    [
      { name: LONG, prompt: "with_skill say excellent \u001b[1mbold\u001b[0m", checks: [coloured] },
      { name: "level", prompt: "all say same" },
      { name: "crashes", prompt: "with_skill crash" },
    ],
    { suite: { skill_name: LONG, arms: { [LONG]: { skill: false } } } },
  );
  evaluate("--compare", "without_skill");
  const page = await openPage(options);
  await page.goto(pathToFileURL(join(root, "out/report.html")).href);
  return page;
}

test("the report opens with its verdict, links each failure to its run, and says who won and why one crashed", async () => {
  const page = await openTroubledReport();
  expect(await page.locator("main > :first-child").innerText()).toMatch(
    /cannot be told apart from no skill: it passed 33% against 67% \(.*95% interval/,
  );
  expect(await page.locator(".round > summary small").allInnerTexts()).toEqual([
    "with_skill vs without_skill: with_skill won the blind comparison",
    `with_skill vs ${LONG}: a tie on assertions`,
    "with_skill vs without_skill: a tie, since the judge's choice changed with the order",
    `with_skill vs ${LONG}: a tie on assertions`,
    "with_skill vs without_skill: without_skill won the blind comparison",
    `with_skill vs ${LONG}: ${LONG} won on assertions`,
  ]);
  expect(await page.locator("tr", { hasText: "overall, points" }).first().innerText()).toMatch(
    /^with_skill vs without_skill/,
  );

  expect(await page.locator(".failures a").count()).toBe(4);
  await page.getByRole("link", { name: "crashes, run 1" }).click();
  const run = page.locator(":target");
  expect(await run.innerText()).toMatch(/^with_skill\s+The run failed. Exited with 3. It broke./);
  expect((await run.boundingBox()).y).toBeLessThan(page.viewportSize().height);

  const text = await page.locator("main").textContent();
  expect(text).toMatch(/Exited with 1. red.*excellent bold/s);
  expect(text).not.toMatch(/\[\d+m/);
});

test.each([1280, 375])("long names stay inside the page and its tables at %i pixels", async (width) => {
  const page = await openTroubledReport({ viewport: { width, height: 800 } });
  const overflowing = await page.evaluate(() =>
    Array.from(document.querySelectorAll(`html, .plot span${innerWidth > 400 ? ", .scroll" : ""}`))
      .filter((element) => element.scrollWidth > element.clientWidth)
      .map((element) => element.textContent.slice(0, 60)),
  );
  expect(overflowing).toEqual([]);
});
