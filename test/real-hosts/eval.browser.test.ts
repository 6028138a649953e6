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
