@echo off
rem Starts plankeep for hooks on Windows, with the Node that installed it or else the one on PATH.
setlocal
set "node=@NODE@"
if not exist "%node%" for %%n in (node.exe) do set "node=%%~$PATH:n"
if not defined node goto missing
if "%~1"=="hook" goto hook
if "%~1"=="serve" goto serve
"%node%" "%~dp0..\dist\plankeep.cjs" %*
exit /b

:hook
set "NODE_EXTRA_CA_CERTS="
set "runtime=@HOOK_RUNTIME@"
if not exist "%runtime%" set "runtime=%node%"
"%runtime%" "%~dp0..\dist\hook.cjs" %2 %3 %4
exit /b

:serve
"%node%" @SERVER_FLAG@ "%~dp0..\dist\serve.cjs" %2 %3 %4
exit /b

:missing
set "notice=@NOTICE@"
if "%~1"=="hook" goto stand_in
if "%~1"=="serve" goto stand_in_server
echo %notice% 1>&2
exit /b 127

:stand_in
"%SystemRoot%\System32\find.exe" "SessionStart" >nul
if errorlevel 1 (echo {}) else if "%~3"=="--check-server-only" (echo {}) else (echo {"systemMessage":"%notice%"})
exit /b 0

:stand_in_server
"%SystemRoot%\System32\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -InputFormat None -ExecutionPolicy Bypass -File "%~dp0stand-in.ps1"
exit /b
