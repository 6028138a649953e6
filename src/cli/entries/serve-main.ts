import { protocolOf } from "../../hosts/protocols.ts";
import { thisMachine } from "../../machine.ts";
import { serve } from "./resident.ts";

serve(protocolOf(process.argv.at(-1)), thisMachine());
