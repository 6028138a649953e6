import { protocolOf } from "../../hosts/protocols.ts";
import { thisMachine } from "../../machine.ts";
import { serve } from "./resident.ts";

protocolOf(process.argv.at(-1)).then((protocol) => serve(protocol, thisMachine()));
