#!/usr/bin/env node
import { thisMachine } from "../machine.ts";

import("./program.ts").then(({ runProgram }) => runProgram(process.argv.slice(2), thisMachine()));
