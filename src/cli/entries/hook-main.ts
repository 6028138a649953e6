import { thisMachine } from "../../machine.ts";
import { runHook } from "./command.ts";

runHook(process.argv.at(-1), thisMachine());
