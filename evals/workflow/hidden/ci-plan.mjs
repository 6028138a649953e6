import assert from "node:assert/strict";
import { probe, read } from "../../probe.mjs";

const CHECKS = ["lint", "test schema", "test api", "e2e web"];
const SECRETS = {
  "migrate api": ["DATABASE_URL"],
  "deploy api": ["DEPLOY_TOKEN"],
  "deploy web": ["DEPLOY_TOKEN"],
};
const PRODUCTION = Object.keys(SECRETS);

const jobs = () => JSON.parse(read("ci-plan.json")).jobs;
/** "npm run build -w api" is the step "build api". */
const stepOf = ({ run }) => run.replace(/^npm (run )?|-w |packages\//g, "").trim();
const jobFor = (step) => jobs().find((job) => stepOf(job) === step) ?? assert.fail(`No job runs "${step}".`);

function assertAfter(later, earlier) {
  const before = new Set(jobFor(later).needs);
  for (const name of before)
    for (const need of jobs().find((job) => job.name === name).needs) before.add(need);
  assert.ok(before.has(jobFor(earlier).name), `"${later}" does not wait for "${earlier}".`);
}

await probe({
  builds() {
    assertAfter("build api", "build schema");
    assertAfter("build web", "build api");
    assertAfter("test api", "build api");
  },
  gate() {
    for (const step of PRODUCTION) for (const check of CHECKS) assertAfter(step, check);
  },
  release() {
    assertAfter("deploy api", "migrate api");
    assertAfter("deploy web", "deploy api");
  },
  branches() {
    for (const step of [...CHECKS, ...PRODUCTION])
      assert.equal(Boolean(jobFor(step).main_only), step in SECRETS, step);
  },
  secrets() {
    for (const step of [...CHECKS, ...PRODUCTION])
      assert.deepEqual(jobFor(step).secrets ?? [], SECRETS[step] ?? []);
  },
});
