#!/usr/bin/env bash
# Installs the binary from git and from its package, and uses each away from the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Debug builds, which share the dependencies that the tests have already compiled.
install=(cargo install --quiet --debug --locked --target-dir "${CARGO_TARGET_DIR:-$PWD/target}")

cargo package --quiet --locked --no-verify --target-dir "$scratch"
tar -xf "$scratch"/package/inventory-agent-*.crate -C "$scratch"
"${install[@]}" --root "$scratch/from-package" --path "$scratch"/inventory-agent-*/
"${install[@]}" --root "$scratch/from-git" --git "file://$PWD" --rev "$(git rev-parse HEAD)" inventory-agent
rm -rf "$scratch"/inventory-agent-*/

cd "$scratch"
printf 'SKU,Name,Quantity\nT-1,Tape,3\n' >stock.csv
for source in from-package from-git; do
  XDG_DATA_HOME=$scratch/$source "$source/bin/inventory-agent" import stock.csv --json | jq -e '.totals.products == 1'
done
