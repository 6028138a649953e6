import { thisMachine } from "../../machine.ts";
import { serve } from "./resident.ts";

serve(process.argv.slice(2), thisMachine());
