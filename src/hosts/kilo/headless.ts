import type { Headless } from "../headless.ts";
import { headlessWithPrefix } from "../opencode/headless.ts";

const opencode = headlessWithPrefix("KILO");

export const headless: Headless = {
  ...opencode,
  // A daemon would outlive the run and its home folder.
  env: {
    ...opencode.env,
    KILO_NO_DAEMON: "1",
    KILO_TELEMETRY_LEVEL: "off",
    KILO_DISABLE_SESSION_INGEST: "1",
  },
};
