# PowerShell prefers this to plankeep.cmd, which would run what follows an & in an argument.
$node = @NODE@
if (-not (Test-Path -LiteralPath $node)) { $node = 'node' }
$program = Join-Path @DIST@ 'plankeep.cjs'
if ($MyInvocation.ExpectingInput) { $input | & $node $program @args } else { & $node $program @args }
exit $LASTEXITCODE
