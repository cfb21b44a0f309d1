#!/usr/bin/env bash
# Has systemd check the unit in deploy/. It needs no build, and systemd need not be running.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unit=$scratch/inventory-agent.service
# The check wants the unit's program to be installed, so another stands in for it.
sed 's|^ExecStart=/usr/local/bin/inventory-agent |ExecStart=/bin/true |' deploy/inventory-agent.service >"$unit"

# A misspelt setting is only a warning, so any output counts as a failure.
if ! findings=$(systemd-analyze verify "$unit" 2>&1) || [ -n "$findings" ]; then
  echo "$findings" >&2
  exit 1
fi
# Fails above an exposure of 2.5, on a scale where an unconfined service has about 9.5.
systemd-analyze security --offline=true --threshold=25 "$unit" | tail -n 1
