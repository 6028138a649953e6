// On a busy machine a host can stand still for seconds. So the rig waits out only time that the host spends asleep.
import { readdirSync, readFileSync } from "node:fs";

/** Whether a process, or one that it started, is running or waiting for a processor or a disk. */
export function isBusy(pid) {
  try {
    return readdirSync(`/proc/${pid}/task`).some((thread) => {
      const read = (name) => readFileSync(`/proc/${pid}/task/${thread}/${name}`, "utf8");
      const children = read("children").split(" ").filter(Boolean);
      return /\) [RDT] /.test(read("stat")) || children.some(isBusy);
    });
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return false;
    throw error;
  }
}
