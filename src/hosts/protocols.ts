import { errorMessage } from "../error.ts";
import type { Protocol } from "./protocol.ts";

/** A host's id is the name of its folder, so a hook loads its own protocol and nothing else of any host. */
export async function protocolOf(host: string | undefined): Promise<Protocol> {
  try {
    return (await import(`./${host}/protocol.ts`)).protocol;
  } catch (error) {
    throw new Error(`No hooks for the host ${JSON.stringify(host)} could be loaded: ${errorMessage(error)}`);
  }
}
