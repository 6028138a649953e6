# PowerShell prefers this to plankeep.cmd, which would run what follows an & in an argument.
$node = @NODE@
if (-not (Test-Path -LiteralPath $node)) { $node = 'node' }
$program = Join-Path @DIST@ 'plankeep.cjs'
# A script gets a,b as a list.
$words = @($args | ForEach-Object { $_ -join ',' })
if ($MyInvocation.ExpectingInput) { $input | & $node $program @words } else { & $node $program @words }
exit $LASTEXITCODE
