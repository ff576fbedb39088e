#!/bin/sh
# Runs memlint from the plugin's own Python environment.
#   run.sh start   a conversation starts: set the environment up if need be, then answer the event
#   run.sh mcp     the same, then serve the tools
#   run.sh hook    answer any other event. It never installs, so a tool call never waits for pip.
root=${CLAUDE_PLUGIN_ROOT:?}
data=${CLAUDE_PLUGIN_DATA:?}

# Each version of the plugin has a folder of its own.
is_ready() {
  [ -f "$data/ready" ] && IFS= read -r built_from < "$data/ready" && [ "$built_from" = "$root" ] || return 1
  scripts=$data/venv/bin
  [ -d "$scripts" ] || scripts=$data/venv/Scripts
  # An upgrade of the system's Python leaves this link dead.
  [ -e "$scripts/python" ] || [ -e "$scripts/python.exe" ]
}

set_up() {
  for python in python3 python python3.14 python3.13 python3.12 python3.11 py; do
    if "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null; then
      "$python" -I "$root/.claude-plugin/set_up.py" "$root" "$data" >&2
      return
    fi
  done
}

is_ready || [ "$1" = hook ] || set_up < /dev/null
if ! is_ready; then
  [ "$1" != mcp ] || exit 1
  echo '{"systemMessage": "memlint: memory is not guarded. The plugin sets itself up when Claude Code starts, and needs Python 3.11+ with venv, and PyPI."}'
elif [ "$1" = mcp ]; then
  exec "$scripts/memlint" mcp
else
  exec "$scripts/memlint" hook --via plugin
fi
