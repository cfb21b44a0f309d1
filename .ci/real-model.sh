#!/usr/bin/env bash
# Starts the product as a newcomer does, on real Ollama and the small model, and checks its answers.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
free_port() { python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }
address=127.0.0.1:$(free_port)
OLLAMA_HOST=127.0.0.1:$(free_port)
export OLLAMA_HOST AGENT_HOME=${AGENT_HOME:-$PWD/target/agent-home} DATABASE_URL=sqlite://$scratch/inventory.db
agent=${CARGO_TARGET_DIR:-target}/release/inventory-agent
log=$scratch/log

fail() { tail -n 40 "$log"; echo "FAILED: $*"; exit 1; }

# With job control the script gets its own process group and does not ignore SIGINT, as in a terminal.
set -m
scripts/run.sh --small --bind "$address" >"$log" 2>&1 &
script=$!
set +m
trap 'kill "$script" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
until grep -q '^curl -X POST' "$log"; do
  kill -0 "$script" 2>/dev/null || fail 'scripts/run.sh ended early'
  [ "$SECONDS" -lt 2400 ] || fail 'the service never became ready'
  sleep 1
done

# The rest of its resident memory is the binary's own pages, of which the kernel maps more or fewer at will.
own_kb=$(awk '/^RssAnon/ {print $2}' "/proc/$(pgrep -P "$script" -x inventory-agent)/status")
echo "Idle memory, without the binary's pages: $own_kb KiB"
[ "$own_kb" -lt 14000 ] || fail 'the idle service holds over 14 MB'

# The collection asks for PRD002's status and last update, and checks each answer and its stored decision.
npx --yes newman@6 run docs/postman.json --env-var "baseUrl=http://$address" --timeout-request 600000 || fail newman
for line in 'Tool Selected: getProductStockStatus' 'Tool Selected: getLastStockUpdate' 'Reasoning: ' 'Confidence: '; do
  grep -qF "$line" "$log" || fail "the log lacks \"$line\""
done
grep -F 'run{id=' "$log"

# A small model often leaves the insight out in native mode. Either way, no call may run unexplained.
# It can also ramble for minutes, so its replies are cut short. A slow CPU needs minutes just to read the schemas.
printf '[agent]\nmax_reply_tokens = 200\nmax_retries = 1\ntimeout_seconds = 1500\n' >"$scratch/brief.toml"
"$agent" ask --json --model smollm2-1.7b --tool-mode native --config "$scratch/brief.toml" \
  'What is the stock status of product PRD002?' >"$scratch/native.json" || true
jq '{status, response, decisions: [.decisions[] | {tool, outcome, reasoningExplanation, error}]}' "$scratch/native.json"
jq -e '.turns[0].outputTokens > 0 and (.status == "completed" or .error.kind == "modelFailed")
  and all(.decisions[]; .outcome == "rejected" or .reasoningExplanation != null)' "$scratch/native.json" ||
  fail 'the native-mode run'

kill -INT -- "-$script"
wait "$script" || true
for server in "$address" "$OLLAMA_HOST"; do
  ! curl --silent --output /dev/null "http://$server/" || fail "$server still answers after Ctrl-C"
done
echo 'The real model answered, and Ctrl-C stopped everything.'
