export { drivers, driversThat } from "./drivers/index.mjs";
export { MCP_MARKER, SUBAGENT_TASK, SUMMARY_MARKER, WEB_MARKER } from "./markers.mjs";
export { call, together } from "./model.mjs";
export { installed, isOffline, launch } from "./offline.mjs";
export { prefixBreaks, timesAdded } from "./request.mjs";
export { world } from "./world.mjs";
