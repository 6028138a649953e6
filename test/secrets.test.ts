import { expect, test } from "vitest";
import { withoutSecrets } from "../src/secrets.ts";

const filler = (length) => "aB3".repeat(length).slice(0, length);

test.each([
  "env API_TOKEN=§ npm test",
  'PGPASSWORD="§" psql -h db',
  "$env:OPENAI_API_KEY = '§'; npm test",
  "deploy --password § --region eu",
  "deploy --client-secret=§ && echo done",
  'curl -H "Authorization: Bearer §" localhost',
  "curl -H 'X-Vault-Token: §' localhost",
  "curl -s -u admin:§ localhost",
  "curl 'localhost/items?access_token=§&page=2'",
  "mysql -u root -p§ shop",
  "docker login -u me -p § registry.example",
  "psql postgres://app:§@db:5432/shop",
  "redis-cli -u redis://:§@cache",
  '{"password": "§", "user": "me"}',
  "my password is § so log in with it",
  "The API key for staging is §",
  "STRIPE_KEY=§ node pay.js",
])("takes the value out of %s", (text) => {
  expect(withoutSecrets(text.replace("§", "hunter2x"))).toBe(text.replace("§", "[secret]"));
});

test.each([
  `ghp_${filler(36)}`,
  `npm_${filler(36)}`,
  `glpat-${filler(20)}`,
  `sk-${filler(48)}`,
  `AKIA${filler(16).toUpperCase()}`,
  `eyJ${filler(12)}.eyJ${filler(20)}.${filler(20)}`,
  `-----BEGIN PRIVATE KEY-----\nMI${filler(200)}\n-----END PRIVATE KEY-----`,
])("knows a service's token by its shape: %#", (token) => {
  expect(withoutSecrets(`use ${token} for this`)).toBe("use [secret] for this");
});

test.each([
  ["my password is §.", "swordfish"],
  ["The db password is §, so use it", "correct-horse-battery"],
  ["my password is § on staging", "12345678"],
  ["DB_PASSWORD: §", "swordfish"],
  ["deploy --password '§'", "$ecret"],
  ["PASS=§ make", "swordfish"],
  ["git push https://§@example.com/a.git", filler(30)],
])("takes an unlikely value out of %s", (text, value) => {
  expect(withoutSecrets(text.split("§").join(value))).toBe(text.replace("§", "[secret]"));
});

test.each([
  "The password is stored in the vault, and the token is expired.",
  "my password is wrong",
  "Check that the password is case-sensitive.",
  "Make the key utf8mb4, and bump token v2.1.0",
  "access_token: string",
  "Add a password: string field, and keep the key order",
  "git revert 5fd4c61e0b0d2986055015a36f9fe6031c18a5fd",
  "Fix src/auth/token-refresh/a-very-long-file-name-for-tokens.test.ts",
  "the token parser2.ts reads",
  "MAX_TOKENS=4096 TOKEN_FILE=a.txt npm test -- --token-limit 5",
  'TOKEN=$CI_TOKEN curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/a@b',
  "docker run -u 1000:1000 -p 8080:80 app && mkdir -p out",
  "git clone ssh://git@example.com:22/a.git",
  "API_TOKEN=[secret] npm test",
])("leaves alone: %s", (text) => {
  expect(withoutSecrets(text)).toBe(text);
});
