import { table, words } from "./table.ts";

/** Cmdlets and their aliases, in lower case, with the Unix program that does the same to files. */
export const CMDLETS = table({
  "get-content, gc, type, cat, import-csv, format-hex, import-powershelldatafile, select-xml": "cat",
  "set-content, add-content, ac, out-file, tee-object, tee, export-csv, clear-content, new-item, ni": "tee",
  "select-string, sls": "grep",
  "get-childitem, gci, dir, ls, get-item, gi, resolve-path": "ls",
  "set-location, sl, cd, chdir, push-location, pushd": "cd",
  "pop-location, popd": "popd",
  "copy-item, cpi, copy, cp": "cp",
  "move-item, mi, move, mv, rename-item, ren, rni": "mv",
  "remove-item, ri, del, erase, rd, rm, rmdir": "rm",
  "write-output, echo, write": "echo",
  "invoke-webrequest, iwr, invoke-restmethod, irm, start-bitstransfer": "curl",
  "invoke-expression, iex": "eval",
  "start-process, saps, start": "nohup",
});

/** These touch neither a file's content nor the network. Script blocks that they are given are judged. */
export const INERT_CMDLETS = words(`
  % ? add-member clear-host cls compare compare-object compress-archive convert-path convertfrom-csv
  convertfrom-json convertfrom-stringdata convertto-csv convertto-json expand-archive fl foreach foreach-object
  format-list format-table format-wide ft gcm get-acl get-alias get-ciminstance get-command get-date get-filehash
  get-help get-itemproperty get-job get-location get-member get-module get-nettcpconnection get-process get-psdrive
  get-random get-service get-unique get-variable gl gm gps group group-object join-path join-string md measure
  measure-command measure-object new-guid new-object new-temporaryfile new-timespan out-host out-null out-string
  receive-job remove-job remove-variable select select-object set-executionpolicy set-strictmode set-variable sort
  sort-object split-path start-job start-sleep stop-job stop-process test-json test-path wait-job wait-process where
  where-object write-debug write-error write-host write-information write-progress write-verbose write-warning
  install-module invoke-pester invoke-scriptanalyzer`);

/** Parameters that take no value. */
export const SWITCHES =
  /^-(all\w*|append|casesensitive|confirm|directory|file|force|hidden|list|name|no\w+|passthru|quiet|r|raw|recurse|rf|simplematch|usebasicparsing|verbose|wait|whatif)$/;

/** Words that start a statement. After those of the second list comes a command or a value. */
export const KEYWORDS = words(
  "begin break catch continue do else elseif end finally for foreach if param process switch trap try until while",
);
export const PREFIX_KEYWORDS = words("exit return throw");

/** .NET types and members by which a script reaches the network or runs what we cannot see. */
export const REACHING_TYPE =
  /^(system\.)?(net\.(?!webutility|ipaddress|servicepoint|securityprotocol)|diagnostics\.process|reflection\.|activator$|scriptblock$|powershell$)|xmlhttp|winhttp|wscript\.|internetexplorer/i;
