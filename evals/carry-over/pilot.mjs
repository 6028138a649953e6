import { suiteOf } from "./suite.mjs";

console.log(JSON.stringify(await suiteOf("pilot", { uninterrupted: { skill: false, uninterrupted: true } })));
