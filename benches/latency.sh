#!/usr/bin/env bash
# Times simple questions on a real model: the first after readiness, and direct answers beside prose.
#
#   benches/latency.sh [MODEL]     needs curl, and Ollama running with the model (default qwen3:8b)
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/.."

model=${1:-qwen3:8b}
address=${AGENT_BIND:-127.0.0.1:18080}
questions=('What is the stock status of product PRD002?' 'how many laptops do we have' 'when was the monitor last updated')
cargo build --quiet --release --locked
scratch=$(mktemp -d)
service=''
trap 'stop; rm -rf "$scratch"' EXIT

stop() { [ -z "$service" ] || { kill "$service" && wait "$service"; } || true; }
call() { curl --silent --fail --noproxy '*' --output /dev/null "$@"; }
seconds_for() { call --write-out '%{time_total}\n' "http://$address/api/inventory/query" --data "$1"; }
time_each() { for question in "${questions[@]}"; do seconds_for "$question"; done; }
report() { awk -v label="$1" -v a="$2" -v b="$3" 'BEGIN { printf "%s: %.1f s / %.1f s = %.2f\n", label, a, b, a / b }'; }
mean() { awk '{ sum += $1 } END { print sum / NR }'; }

serve() {
  stop
  "${CARGO_TARGET_DIR:-target}/release/inventory-agent" serve --bind "$address" --model "$model" \
    --database "sqlite://$scratch/inventory.db" --answers "$1" 2>"$scratch/log" &
  service=$!
  until call "http://$address/readyz"; do
    kill -0 "$service" 2>/dev/null || { cat "$scratch/log"; exit 1; }
    sleep 0.5
  done
}

# Otherwise the server would still hold the prompt from an earlier run.
ollama stop "$model" 2>/dev/null || true
SECONDS=0
serve model
echo "Ready after $SECONDS s"
# A question never follows itself, so the server has only the shared prefix cached.
cold=$(time_each)
warm=$(time_each)
serve direct
direct=$(time_each)
report 'The first question after readiness, against the same one later' "${cold%%$'\n'*}" "${warm%%$'\n'*}"
report 'Direct answers, against model prose' "$(mean <<<"$direct")" "$(mean <<<"$warm")"
