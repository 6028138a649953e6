# An MCP server for a Windows that has no Node, since a host reports an error on every call to a server that is down.
$notice = '@NOTICE@'
while ($null -ne ($request = [Console]::In.ReadLine())) {
  $reply = switch -Regex ($request) {
    '"method":"tools/call".*"hook_event_name":"SessionStart"' {
      '"result":{"content":[{"type":"text","text":"{\"systemMessage\":\"' + $notice + '\"}"}]}'; break
    }
    '"method":"tools/call"' { '"result":{"content":[{"type":"text","text":""}]}'; break }
    '"method":"tools/list"' { '"result":{"tools":[]}'; break }
    '"method":"initialize"' {
      '"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"plankeep","version":"0"}}'; break
    }
    default { '"error":{"code":-32601,"message":"Method not found"}' }
  }
  if ($request -match '^\{[^{]*"id":([^,}]*)' -or $request -match '"id":([^,}]*)[^}]*\}$') {
    [Console]::Out.WriteLine('{"jsonrpc":"2.0","id":' + $Matches[1] + ',' + $reply + '}')
  }
}
