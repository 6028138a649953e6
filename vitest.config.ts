import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/real-hosts/**", "test/packaging/**", "**/fixtures/**"],
          testTimeout: 60_000,
          chaiConfig: { truncateThreshold: 400 },
        },
      },
      { test: { name: "packaging", include: ["test/packaging/*.test.ts"], testTimeout: 600_000 } },
      {
        test: {
          name: "hosts",
          include: ["test/real-hosts/**/*.test.ts"],
          testTimeout: 240_000,
          hookTimeout: 240_000,
          chaiConfig: { truncateThreshold: 300 },
        },
      },
    ],
  },
});
