#!/bin/sh
# Puts the debug binary between the official Python client and real MCP servers. Run `cargo build` first.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
target=$(cd "${CARGO_TARGET_DIR:-$here/../../target}" && pwd)
venv=$target/mcp-venv
[ -d "$venv" ] || python3 -m venv "$venv"
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$here/requirements.txt"
[ -d "$here/node_modules" ] || (cd "$here" && npm ci --no-audit --no-fund)
INVENTORY_AGENT_BIN=$target/debug/inventory-agent exec "$venv/bin/python" -m pytest -q -p no:cacheprovider "$here" "$@"
