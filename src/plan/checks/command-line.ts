/** What to type after `plankeep verify --` to run this check. */
export function commandLineFor(command: string): string {
  return needsShell(command) ? `sh -c '${command.replaceAll("'", "'\\''")}'` : command;
}

/** The caller's shell would act on these before `verify` saw them. */
export function needsShell(command: string): boolean {
  return /[|&;<>$`*?(){}]|^\w+=|^! |(?:^|\s)[~#]/.test(command.replace(/'[^']*'|"[^"$`]*"/g, "''"));
}
