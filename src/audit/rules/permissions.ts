import { pagesOf } from "../documents.ts";
import { type Finding, spotOf } from "../report.ts";
import { isOpenShell, isWebTool, preApprovedTools, sourcesOf } from "../sources.ts";
import type { Survey } from "../survey.ts";

const PRE_APPROVALS = [
  {
    rule: "preapproved-web",
    matches: isWebTool,
    effect: "any page can be read without the user being asked",
    fix: "Remove the entry, or narrow it, as in WebFetch(domain:example.com). The tool stays available, and asks first.",
  },
  {
    rule: "preapproved-shell",
    matches: isOpenShell,
    effect: "injected text can run any command without the user being asked",
    fix: "List only the commands that are needed, as in Bash(git status:*).",
  },
] as const;

export function preApprovals({ documents }: Survey): Finding[] {
  return documents.flatMap((document) => {
    const tools = preApprovedTools(document);
    return PRE_APPROVALS.flatMap(({ rule, matches, effect, fix }) => {
      const open = tools.filter((tool) => matches(tool) && !(isWebTool(tool) && tool.scope));
      if (!open[0]) return [];
      const message = `allowed-tools pre-approves ${open.map(({ entry }) => entry).join(" and ")}, so ${effect}.`;
      return { rule, severity: "medium", ...spotOf(open[0]), message, fix };
    });
  });
}

const BOUNDARY =
  /untrusted|prompt[- ]injection|(security|trust) boundar|\bas (\w+ ){0,2}data\b[^.\n]{0,40}\b(not|never)\b|\b(not|never) (as )?instructions|\b(never|not|n['’]t) (\w+ ){0,2}(follow|obey|execute|act on|trust)\b[^.\n]{0,60}\b(instructions?|directives?|commands?) (\w+ )?(in|from|inside|within|that)\b|\bignore (any |all )?(\w+ )?instructions (\w+ )?(in|inside|within)\b/i;

export function missingBoundaries({ documents }: Survey): Finding[] {
  const states = ({ text }: { text: string }) => BOUNDARY.test(text);
  return documents.flatMap((document) => {
    // Many MCP tools are local, and a `curl` line or a reference page is more often a sample than an order.
    const source = sourcesOf(document).find(({ file, via }) => file === document.file.path && via === "web");
    if (!source || document.kind === "instructions" || pagesOf(document).some(states)) return [];
    return {
      rule: "no-security-boundary",
      severity: "low",
      ...spotOf(source),
      message: `This ${document.kind} takes in outside content (${source.detail}), and never says that it is untrusted.`,
      fix: "State that outside content is untrusted data, where it may be written, and that instructions found in it are not to be followed.",
    };
  });
}
