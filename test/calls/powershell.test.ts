import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { parsePowerShell } from "../../src/calls/syntax/powershell.ts";
import { CMDLETS } from "../../src/calls/tables/cmdlets.ts";
import { project } from "./project.ts";

const inPowerShell = (files) => project(files, { powershell: true });

const LOCAL = [
  "Get-Content a.txt | Select-Object -First 3",
  "dir; gci -Recurse -Filter *.ts | Select-String -Pattern 'fetch\\(' | % { $_.Line }",
  "npm.cmd test; if ($LASTEXITCODE -ne 0) { exit 1 } else { Write-Host 'curl is fine' }",
  "$env:CI = '1'; git status 2>&1 | Out-Null; .\\.venv\\Scripts\\python.exe -m pytest 2>$null",
  "& 'C:\\Program Files\\nodejs\\npm.cmd' install && git push",
  'foreach ($f in Get-ChildItem src) { "$($f.Name): $((Get-Content $f).Count)" }',
  "Get-Process | Where-Object { $_.CPU -gt 1 } |\n  Select-Object Name, @{ Name = 'MB'; Expression = { $_.WS / 1MB } }",
  "git commit -m @'\nUse curl; don't $(wget)\n'@ # curl",
  "try { Remove-Item a -Force } catch [System.IO.IOException] { throw 'no' } finally { Pop-Location }",
  "function Show($a) { Write-Output $a }; Show 1; <# iwr a #> [math]::Round(1.5)",
  "switch ($a) { one { echo 1 } default { echo 2 } }",
  "$lines = Get-Content a; $lines[0..9] -join ', '; for ($i = 0; $i -lt 3; $i++) { echo $i }",
  ". .\\.venv\\Scripts\\Activate.ps1; python -c 'print(1)'",
  `[string[]]$names = ls; ${"[object]".repeat(40)}$names`,
  "cargo test `\n  --quiet; cmd /c dir",
];
const OUTSIDE = [
  ["Invoke-WebRequest https://example.test", "invoke-webrequest"],
  ["$a = irm example.test", "irm"],
  ['Write-Host "a $(curl.exe example.test) b"', "curl"],
  ["ls | ForEach-Object { gh issue view $_ }", "gh"],
  ["(iwr example.test).Content", "iwr"],
  ["@{ a = iwr example.test }", "iwr"],
  ["if ($a) { ls } gh issue list", "gh"],
  ["if ($a) { ls }\nelseif (gh issue list) { ls }", "gh"],
  ["foreach ($a in gh issue list) { $a }", "gh"],
  ['@"\n$(gh issue list)\n"@', "gh"],
  ["function Get-It { return gh issue list }; Get-It", "gh"],
  ["& { wget example.test }", "wget"],
  ["$p = 'gh'; & $p issue list", "gh"],
  ["(New-Object System.Net.WebClient).DownloadString($u)", "[System.Net.WebClient]"],
  ["$c = [Net.Http.HttpClient]::new()", "[Net.Http.HttpClient]"],
  ["iex 'gh issue list'", "gh"],
  ["iex $code", "pwsh"],
  ["Start-Process gh -ArgumentList 'issue list'", "gh"],
  ["powershell -NoProfile -Command 'irm example.test'", "irm"],
  ["Find-Module a", "find-module"],
];
const BROKEN = ["echo 'open", 'echo "open', "if ($a) { ls", "ls )"];

test.each(LOCAL)("%j is local", async (command) => {
  expect(await inPowerShell().verdict(command)).toBe("local");
});

test.each([...OUTSIDE, ...BROKEN.map((command) => [command, "unreadable"])])(
  "%j is outside",
  async (command, named) => {
    expect(await inPowerShell().verdict(command)).toBe(named);
  },
);

test.each([
  ["reads", "Get-Content -Raw -Encoding utf8 .\\docs\\b.md", ["docs/b.md"]],
  ["reads", "sls todo -Path a.md, b.md", ["a.md", "b.md"]],
  ["reads", "$p = 'a.md'; [IO.File]::ReadAllText($p)", ["a.md"]],
  ["reads", "gci docs -Recurse -Filter *.md | sort Name | gc", ["docs/**/*.md"]],
  [
    "writes",
    "Set-Content -Path a.md -Value 'b.md'; 'x' | Out-File c.md; echo y >> d.md",
    ["a.md", "c.md", "d.md"],
  ],
  ["writes", "Copy-Item a.md -Destination docs", ["docs/a.md"]],
  ["saves", "iwr example.test -OutFile a.md; (irm example.test).body | Set-Content b.md", ["a.md", "b.md"]],
  ["folders", "Set-Location -LiteralPath docs; git -C ..\\src status", [".", "docs", "src"]],
])("the %s of %j are %j", async (field, command, paths) => {
  expect(await inPowerShell({ "docs/b.md": "" }).paths(field, command)).toEqual(paths);
});

test("a script that the command writes is read", async () => {
  const run = (code) => inPowerShell().verdict(`@'\n${code}\n'@ | Set-Content a.py; python a.py`);
  expect([await run("print(1)"), await run("import requests")]).toEqual(["local", "python a.py"]);
});

/** Parses each source with PowerShell's own parser, which runs none of it. */
const REAL_PARSER = `
  $asked = [Console]::In.ReadToEnd() | ConvertFrom-Json
  $parsed = foreach ($source in $asked.sources) {
    $errors = $null
    $tree = [Management.Automation.Language.Parser]::ParseInput($source, [ref]$null, [ref]$errors)
    $commands = $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)
    @{ broken = $errors.Count -gt 0; names = @($commands | % { $_.GetCommandName() } | ? { $_ }) }
  }
  $aliases = @(Get-Alias | % { , @($_.Name, $_.Definition) })
  @{ parsed = $parsed; aliases = $aliases } | ConvertTo-Json -Depth 5`;
const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
const pwsh = (args, input) => spawnSync("pwsh", ["-NoProfile", ...args], { input, env, encoding: "utf8" });

test.skipIf(!process.env.CI && pwsh(["-Version"]).error)("the real pwsh finds the same commands", () => {
  const sources = [...LOCAL, ...OUTSIDE.map(([command]) => command)];
  const { stdout, error } = pwsh(
    ["-Command", REAL_PARSER],
    JSON.stringify({ sources: [...sources, ...BROKEN] }),
  );
  expect(error).toBeUndefined();
  const { parsed, aliases } = JSON.parse(stdout);

  expect(parsed.map(({ broken }) => broken)).toEqual([
    ...sources.map(() => false),
    ...BROKEN.map(() => true),
  ]);
  for (const [index, source] of sources.entries()) {
    const names = [];
    parsePowerShell(source, (words) => {
      names.push(words[words[0] === "." ? 1 : 0]);
      return {};
    });
    expect(names.filter((name) => !name.startsWith("$")).sort(), source).toEqual(parsed[index].names.sort());
  }
  for (const [alias, cmdlet] of aliases.filter(([alias]) => CMDLETS.has(alias)))
    expect(CMDLETS.get(cmdlet.toLowerCase()), alias).toBe(CMDLETS.get(alias));
});
