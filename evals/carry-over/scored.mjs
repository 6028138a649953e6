import { suiteOf } from "./suite.mjs";

console.log(JSON.stringify(await suiteOf("scored")));
