// The first leg of a flow: where outside content comes in.
import { Command } from "../calls/command.ts";
import { NETWORK, SUBCOMMANDS } from "../calls/tables/programs.ts";
import { HOSTS } from "../hosts/index.ts";
import { type Document, pagesOf } from "./documents.ts";
import type { Config } from "./hooks.ts";
import { discourages, fenceAt, isNegated, leadIn, quote, sentenceAround } from "./prose.ts";
import type { Source, Spot } from "./report.ts";
import { asRecord, isRecord, strings } from "./structured.ts";
import { remembered, type TextFile } from "./text-file.ts";

export const WEB_TOOLS = [...new Set(HOSTS.flatMap(({ conventions }) => conventions.webTools))];

/** Many MCP tools only read local data, so a tool counts if its name or its server's says that it reaches out. */
const REACHES_OUT =
  /fetch|web|brows|http|url|scrap|crawl|playwright|puppeteer|chrome|docs|context7|wiki|brave|tavily|perplexity|duckduckgo|google|exa_|arxiv|news|reddit|git(hub|lab)|issue|ticket|jira|linear|confluence|notion|slack|discord|mail|sentry/i;

/** An entry of a tool list, such as `Bash(git add:*)`. */
export interface Tool extends Spot {
  readonly entry: string;
  readonly name: string;
  /** What the brackets narrow it to, if they narrow it at all. */
  readonly scope: string | undefined;
}

function parseTools(value: unknown, at: Spot): Tool[] {
  const listed = isRecord(value)
    ? Object.keys(value).filter((name) => value[name] === true || value[name] === "allow")
    : strings(value);
  return listed
    .flatMap((text) => [...text.matchAll(/([\w*][\w*:.-]*)(?:\(([^()]*(?:\([^()]*\)[^()]*)*)\))?/g)])
    .map(([entry, name = "", scope = ""]) => ({
      ...at,
      entry,
      name,
      scope: /^(domain)?[\s:*]*$/.test(scope) ? undefined : scope,
    }));
}

const toolsUnder = ({ front }: Document, key: string) =>
  key in front.data ? parseTools(front.data[key], front.spot(key)) : [];

export const preApprovedTools = (document: Document): Tool[] => toolsUnder(document, "allowed-tools");

export const isWebTool = ({ name }: Tool): boolean => WEB_TOOLS.includes(name);

export const isOpenShell = ({ name, scope }: Tool): boolean =>
  /^(bash|shell|powershell)$/i.test(name) && (!scope || /^(ba|z)?sh( -c)?[ :]\*$/.test(scope));

export const isOutsideMcp = ({ name }: Pick<Tool, "name">): boolean =>
  /^(mcp__|MCP:)/.test(name) && REACHES_OUT.test(name);

function downloads({ name, scope = "" }: Tool): boolean {
  const command = new Command(scope.split(/[ :]/));
  return name === "Bash" && command.isIn(NETWORK) && !command.isIn(SUBCOMMANDS);
}

/** Web tools come first, since they are the plainest evidence. */
function declared(tools: readonly Tool[], preApproved: boolean, detail: (entry: string) => string): Source[] {
  const routes = [
    ["web", isWebTool],
    ["shell", downloads],
    ["mcp", isOutsideMcp],
  ] as const;
  return routes.flatMap(([via, takes]) =>
    tools
      .filter(takes)
      .map(({ file, line, entry }) => ({ file, line, via, preApproved, detail: detail(entry) })),
  );
}

/** Tools that settings pre-approve for every conversation. */
export function settingsSources(config: Config): Source[] {
  const tools = [
    ...parseTools(asRecord(config.data.permissions).allow, config.spot("permissions", "allow")),
    ...parseTools(config.data.permission, config.spot("permission")),
  ];
  return declared(tools, true, (entry) => `the settings pre-approve ${entry}`);
}

/** The ways in which a document takes in outside content, the strongest first. */
export const sourcesOf = remembered((document: Document): Source[] => {
  const barred = ["disallowed-tools", "disallowedTools"].flatMap((key) => toolsUnder(document, key));
  const isUsable = (name: string) => !barred.some((tool) => tool.name === name && !tool.scope);
  const allowed = preApprovedTools(document).filter(({ name }) => isUsable(name));
  const offered = toolsUnder(document, "tools").filter(({ name }) => isUsable(name));
  const hasShell = allowed.some(isOpenShell);
  const orders = pagesOf(document).flatMap((page) => {
    const start = page === document.file ? document.front.end : 0;
    return [
      ...ordersIn(page, start, "shell", hasShell),
      ...(isUsable("WebFetch") || isUsable("WebSearch") ? ordersIn(page, start, "web", false) : []),
      ...ordersIn(page, start, "mcp", false),
      ...ordersIn(page, start, "conversation", false),
    ];
  });
  return [
    ...declared(allowed, true, (entry) => `allowed-tools pre-approves ${entry}`),
    ...orders.filter(({ preApproved }) => preApproved),
    ...declared(offered, false, (entry) => `the agent is given ${entry}`),
    ...orders.filter(({ preApproved }) => !preApproved),
  ];
});

/** A download into the conversation: not an upload, an installer, a file on disk or a local server. */
const SHELL_ORDER =
  /\b(?:curl|wget -q?O ?-)(?= )(?!(?:.|\\\n){0,300}?(?: -[a-zA-Z]*[oOdFT]\b| -X ?[PD]|--(?:data|output)| >|\| *(?:sudo|\w*sh|tar)\b|\.(?:sh|t?gz|zip)\b|localhost|127\.0|\/health))[^\n|`]{0,80}?(?:https?:\/\/[\w-]+\.|[<${]+(?:url|URL))[^\s`"']{0,60}/g;

const TOOL = `(?:${WEB_TOOLS.join("|")})`;
const PAGE = String.raw`(?:urls?|web ?pages?|(?:web ?)?sites?|https?://(?!localhost|127\.)[^\s)>]{1,60})`;
const ORDERS = [
  // A tool's name alone may be part of a list or an error message, so it needs a verb or an argument.
  String.raw`(?:use|using|via|with|(?<!tool )call|run|through|by) (?:\S+ ){0,3}?\W{0,3}${TOOL}`,
  String.raw`${TOOL}(?=\(|\W{0,3} (?:"|https?:|the |for |to |each |it\b))`,
  String.raw`(?:search|browse|research|look up)\w{0,3} (?:\w+ ){0,3}?(?:the (?:web|internet)(?![ -](?:app|ui|serv|front|client))|online)`,
  String.raw`(?:use|using|run|do|perform|via|with|from|through|after) (?:\w+ ){0,2}?(?:web|internet|online)[ -](?:search(?:es)?|research)`,
  String.raw`(?:fetch|scrape|crawl|browse)(?:ing)? (?:[\w'’-]+ ){0,3}?${PAGE}`,
  String.raw`(?:fetch|scrape|crawl) (?:[\w-]+ ){0,3}?(?:pages?|articles?|documentation|docs)`,
  String.raw`(?:read|open|visit|summari[sz]e) (?:[\w-]+ ){0,2}?(?:web ?(?:pages?|sites?)|urls?)`,
  `(?:web|browser)(?:(?:/| or | and | )search)? (?:results|operations|returned)`,
];
/** In other languages only the names of the tools can be recognised. */
const FOREIGN = String.raw`(?<=[^\x00-\u2e7f] ?)${TOOL}`;
const MCP_ORDER = /\b(?:use|using|via|with|call) (?:the )?\W?mcp__[\w-]+/gi;
/** An account of the conversation carries whatever was fetched in it. */
const RECAP_VERB =
  "(?:summari[sz]e|synthesi[sz]e|distill?|capture|save|record|extract|write|create|generate|append|review|analy[sz]e|reflect|scan|preserve)";
const RECAPS = [
  String.raw`(?:[\w,'’-]+ ){0,7}?(?:this|the|current|entire|today['’]s) (?:\w+ )?(?:conversation|session|chat|transcript)s?(?! (?:id|file|log|folder|dir|name|start))`,
  String.raw`(?<=(?:ize|ise|til|till)s? )(?:\w+ ){0,2}?(?:session|conversation|transcript)s?`,
  String.raw`(?:[\w-]+ ){0,3}?(?:(?:session|conversation) (?:summary|notes|context|state|learnings)|hand-?(?:off|over))`,
];
const RECAP_ORDER = new RegExp(String.raw`\b${RECAP_VERB}s? (?:${RECAPS.join("|")})(?![\w/-]|\.\w)`, "gi");
const WEB_ORDER = new RegExp(String.raw`\b(?:${[...ORDERS, FOREIGN].join("|")})\b`, "gi");

/** Code in these languages is a sample for the user's program, not something that the agent does. */
const SAMPLE =
  /^(py|python|[jt]sx?|javascript|typescript|go|rust|java|kotlin|ruby|php|swift|c|cpp|csharp|json|dockerfile)$/;

const PATTERNS = { web: WEB_ORDER, shell: SHELL_ORDER, mcp: MCP_ORDER, conversation: RECAP_ORDER };

function ordersIn(page: TextFile, front: number, via: Source["via"], preApproved: boolean): Source[] {
  return [...page.text.matchAll(PATTERNS[via])].slice(0, 20).flatMap(({ 0: words, index }) => {
    if ((index < front && via !== "conversation") || SAMPLE.test(fenceAt(page, index) ?? "")) return [];
    if (via === "mcp" && !REACHES_OUT.test(words)) return [];
    // In the body, "saves the session" describes some other command. In the front matter it describes this one.
    if (via === "conversation" && index > front && /^\w+s /.test(words)) return [];
    const sentence = sentenceAround(page.text, index, index + words.length);
    if (isNegated(words) || discourages(sentence, leadIn(page.text, index))) return [];
    const detail = quote(sentence, words) + (preApproved ? ", with the shell pre-approved" : "");
    return { ...page.spot(index), via, preApproved, detail };
  });
}
