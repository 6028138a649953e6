import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/real-hosts/**", "**/fixtures/**"],
          testTimeout: 60_000,
          chaiConfig: { truncateThreshold: 400 },
        },
      },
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
