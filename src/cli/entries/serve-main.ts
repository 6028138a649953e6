import { HOSTS } from "../../hosts/index.ts";
import { thisMachine } from "../../machine.ts";
import { serve } from "./resident.ts";

const protocol = HOSTS.find(({ id }) => id === process.argv.at(-1))?.protocol;
if (!protocol) throw new Error("Usage: serve.cjs <host>");
serve(protocol, thisMachine());
