/** In the page and the search results that the model server gives out. */
export const WEB_MARKER = "WEBMARKER";
/** In the result of the rig's MCP tool. */
export const MCP_MARKER = "MCPMARKER";
/** In every compaction summary. */
export const SUMMARY_MARKER = "SUMMARYMARKER";
/** The task that every scripted subagent is given, by which its requests are told apart. */
export const SUBAGENT_TASK = "Carry out the delegated errand.";
