export { default } from "./opencode.ts";
