import { PlankeepError } from "../../error.ts";
import { MAX_PLAN_BYTES } from "../../plan/files/read.ts";

export async function readStdin(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_PLAN_BYTES) {
      throw new PlankeepError(
        "plan-too-large",
        "Standard input has more than 4 MiB, the most that a plan may have.",
        "Give only the plan.",
      );
    }
  }
  return Buffer.concat(chunks);
}
