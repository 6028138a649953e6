import { thisMachine } from "../../machine.ts";
import { runHook } from "./command.ts";

runHook(process.argv.slice(2), thisMachine());
