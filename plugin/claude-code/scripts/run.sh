#!/bin/sh
# Runs the otolith program as Claude Code's `hook` or `mcp`, and stands in for it if it is missing.

# npm's command starts Node first, so the program in its package is preferred.
find_program() {
  if command=$(command -v otolith); then
    if [ -L "$command" ] || [ -f "$command.cmd" ]; then
      for packages in "${command%/*}/../lib/node_modules" "${command%/*}/node_modules"; do
        # shellcheck disable=SC3013 # Every sh in use has -ef.
        [ "$command" -ef "$packages/otolith/bin/otolith.js" ] || [ -f "$command.cmd" ] || continue
        for program in "$packages"/otolith/node_modules/otolith-*/bin/otolith* "$packages"/otolith-*/bin/otolith*; do
          [ -x "$program" ] && return
        done
      done
    fi
    program=$command
    return
  fi
  # A desktop app has a short PATH. The last is the copy that setup keeps, which stops once npm has uninstalled it.
  for program in "$HOME/.local/bin/otolith" "$HOME/.cargo/bin/otolith" /opt/homebrew/bin/otolith \
    /usr/local/bin/otolith "${XDG_DATA_HOME:-$HOME/.local/share}/otolith/bin/otolith"; do
    [ -x "$program" ] && "$program" --version >/dev/null 2>&1 && return
  done
  return 1
}

say_once() {
  cat >/dev/null
  mkdir -p "${said%/*}" && mkdir "$said" 2>/dev/null || return 0
  echo '{"systemMessage":"The otolith plugin needs the otolith program, which is not on PATH. Nothing is remembered until you install it and restart Claude Code."}'
}

# A server that exits would be reported as failed at every start.
serve_no_tools() {
  while IFS= read -r request; do
    id=$(printf '%s\n' "$request" | sed -nE 's/.*"id": ?([0-9]+|"[^"]*").*/\1/p')
    case $request in
      *'"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"otolith","version":"missing"}}' ;;
      *'"ping"'*) reply='"result":{}' ;;
      *) reply='"error":{"code":-32601,"message":"the otolith program is not installed"}' ;;
    esac
    [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
  done
}

said=${CLAUDE_PLUGIN_DATA:-${XDG_DATA_HOME:-$HOME/.local/share}/otolith}/said-missing

if find_program; then
  [ ! -d "$said" ] || rmdir "$said" 2>/dev/null
  [ "$1" = mcp ] && exec "$program" mcp --plugin
  exec "$program" hook claude-code --plugin
elif [ "$1" = mcp ]; then
  serve_no_tools
else
  say_once
fi
