#!/usr/bin/env bash
# Runs inventory-agent on a local Ollama, setting up whatever is missing.
#
#   scripts/run.sh [--small] [--model NAME] [--model-url URL] [--bind IP:PORT] [more flags for `serve`]
#
# --small uses SmolLM2-1.7B (runs on any CPU) instead of qwen3:8b, with --answers direct unless you say otherwise.
# The script passes those settings to the service, so it does not take them from a --config file.
# What the script installs goes under AGENT_HOME (~/.local/share/inventory-agent). Ctrl-C stops what it started.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
home=${AGENT_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/inventory-agent}
small_model=smollm2-1.7b
started=()

say() { printf '\n==> %s\n' "$*"; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

# A variable from the environment, else from .env, as the service itself reads it.
setting() {
  local from_file=''
  [ ! -f .env ] || from_file=$(sed -n "s/^$1=//p" .env | tail -n 1 | tr -d "\"'\r")
  printf '%s' "${!1:-${from_file:-$2}}"
}

# Takes a process id, or a process group's with a minus before it.
stop() {
  kill -- "$1" 2>/dev/null || true
  wait "${1#-}" 2>/dev/null || true
}

stop_started() {
  local index
  for ((index = ${#started[@]} - 1; index >= 0; index--)); do
    [ -z "${started[index]}" ] || stop "${started[index]}"
  done
}

# Once a process has ended, its id may be given to another.
forget() {
  local index
  for index in "${!started[@]}"; do
    [ "${started[index]}" != "$1" ] || started[index]=''
  done
}

# A download that was cut short goes on where it stopped, and is never taken for a whole one.
download() {
  [ -f "$2" ] && return
  curl --fail --location --retry 3 --progress-bar --continue-at - --output "$2.part" "$1" && mv "$2.part" "$2"
}

cannot_download() { fail "Cannot download $1. Check the network, then run this again."; }

# shellcheck source=scripts/ollama.sh
source "$root/scripts/ollama.sh"
# shellcheck source=scripts/small-model.sh
source "$root/scripts/small-model.sh"

start_build() {
  say "Building inventory-agent in the background (its log is $home/build.log)"
  # In a process group of its own, so that the compilers can be stopped with it.
  set -m
  cargo build --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$target" \
    </dev/null >"$home/build.log" 2>&1 &
  set +m
  build=$!
  started+=("-$build")
}

finish_build() {
  say 'Waiting for the build (several minutes the first time)'
  wait "$build" || { tail -n 40 "$home/build.log" >&2; fail 'The build failed: see its messages above.'; }
  forget "-$build"
}

choose_model() {
  if ! $small && ! ollama show "$model" >/dev/null 2>&1; then
    say "Pulling $model"
    ollama pull "$model" || { say "Could not pull $model, so falling back to the small model"; small=true; }
  fi
  $small || return 0
  set_up_small_model "$small_model" "$home/small-model" "$root/scripts/Modelfile"
  model=$small_model
  # Its own prose takes a second call to the model, which doubles the wait.
  AGENT_ANSWERS=$(setting AGENT_ANSWERS direct)
  export AGENT_ANSWERS
  say "Using the SMALL model, SmolLM2-1.7B, as $small_model. It picks the wrong tool more often than a large one."
}

small=false
model=$(setting AGENT_MODEL qwen3:8b)
bind=$(setting AGENT_BIND 127.0.0.1:8080)
OLLAMA_HOST=$(setting AGENT_MODEL_URL "$(setting OLLAMA_HOST 127.0.0.1:11434)")
export OLLAMA_HOST
flags=()
while [ $# -gt 0 ]; do
  case $1 in
    --small) small=true ;;
    --model) model=${2:?--model needs a name} && shift ;;
    --model=*) model=${1#*=} ;;
    --model-url) OLLAMA_HOST=${2:?--model-url needs an address} && shift ;;
    --model-url=*) OLLAMA_HOST=${1#*=} ;;
    --bind) bind=${2:?--bind needs an address} && shift ;;
    --bind=*) bind=${1#*=} ;;
    -h | --help) sed -n '2,8s/^# \{0,1\}//p' "${BASH_SOURCE[0]}" && exit ;;
    *) flags+=("$1") ;;
  esac
  shift
done

has cargo || fail 'Install Rust from https://rustup.rs, then run this again.'
has curl || fail 'Install curl, then run this again.'
trap stop_started EXIT
trap 'exit 130' INT TERM HUP
mkdir -p "$home"

if curl --silent --output /dev/null --noproxy '*' --max-time 2 "http://$bind/"; then
  fail "Something already answers at $bind. Stop it, or choose another address with --bind."
fi
target=${CARGO_TARGET_DIR:-$root/target}
start_build
start_ollama "$home"
choose_model
finish_build

say 'Starting the service and warming the model up (a minute or more on a CPU)'
"$target/release/inventory-agent" serve --model-url "$OLLAMA_HOST" --model "$model" --bind "$bind" ${flags[@]+"${flags[@]}"} &
service=$!
started+=("$service")
# The service says what it is waiting for; each new cause is shown once.
shown=''
until reply=$(curl --silent --noproxy '*' "http://$bind/readyz") && [[ $reply == *'"ready"'* ]]; do
  kill -0 "$service" 2>/dev/null || fail 'The service did not start: see its message above.'
  cause=$(sed -n 's/.*"detail":"\(.*\)"}/\1/p' <<<"$reply")
  [ "$cause" = "$shown" ] || echo "Not ready yet: $cause"
  shown=$cause
  sleep 1
done

say "Ready. Open http://$bind/ or try:"
cat <<TRY

curl -X POST http://$bind/api/inventory/query -H "Content-Type: application/json" -d '"What is the stock status of product PRD002?"'

TRY
wait "$service"
