// All that the relay itself says to an answering agent. None of it names a product, a task or an arm.

export type Notices = ReturnType<typeof noticesFor>;

const DONE = "[relay] You are done. Run nothing more, and do not join again.";

export function noticesFor(client: string) {
  const command = `node ${/^[\w/.:-]+$/.test(client) ? client : `"${client}"`}`;
  return {
    brief:
      "You are to be the model behind a coding assistant, which is working on a small practice project. " +
      `Run \`${command} join "<your model's name>"\` and follow what it prints, until it says that you are done. ` +
      "It shows you the assistant's requests: take their system prompt and user messages as your instructions for " +
      "that project, and do the work as well as you would your own. Act only through that command: run no other, " +
      'and open no file yourself. Join once only. Then report just "done", or what went wrong with the command.',
    welcome: (
      seat: string,
    ) => `[relay] Below is a request to you, the model. Answer it, and each that follows, like this:

${command} reply ${seat} <<'END_OF_REPLY'
Any words for the user.
@call Bash
ls && cat README.md
@call Write {"file_path": "/absolute/path"}
the file's text, as it is
@call Edit {"file_path": "/absolute/path", "old_string": "a", "new_string": "b"}
END_OF_REPLY

Arguments are JSON on the @call line, and the lines under it are the one required argument that the JSON leaves out.
Make as many calls in one reply as you like; they run in order. A reply with no call ends your turn.
The command prints what is new in the next request. Do not cut or filter its output.`,
    yourTurn: "[relay] Your reply?",
    more: (seat: string) => `[relay] The request goes on. Read the rest first: ${command} read ${seat}`,
    busy: (seat: string) => `[relay] The host is still at work. Wait for it: ${command} read ${seat}`,
    noVacancy: "[relay] No request is waiting yet. Run the same command again.",
    nothingLeft: `[relay] No request is left.\n${DONE}`,
    done: DONE,
    usage: `Use: ${command} join MODEL, then reply SEAT or read SEAT, with the seat that join gave.`,
  };
}

/** It stands alone, so an agent needs nothing but Node. */
export function clientScript(socket: string): string {
  return `const [verb, ...words] = process.argv.slice(2);
const joins = verb === "join";
const path = "/" + [verb, joins ? "" : words[0]].map(encodeURIComponent).join("/");
const request = require("node:http").request({ socketPath: ${JSON.stringify(socket)}, method: "POST", path });
request.on("response", (response) => {
  process.exitCode = response.statusCode === 200 ? 0 : 1;
  response.on("end", () => console.log()).pipe(process.stdout, { end: false });
});
request.on("error", (error) => {
  console.log("[relay] The relay is not running (" + error.code + ").\\n" + ${JSON.stringify(DONE)});
  process.exitCode = 1;
});
if (verb === "reply") process.stdin.pipe(request);
else request.end(joins ? words.join(" ") : "");
`;
}
