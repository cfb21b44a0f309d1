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
ollama_version=0.24.0
small_model=smollm2-1.7b
small_source=https://huggingface.co/HuggingFaceTB/SmolLM2-1.7B-Instruct/resolve/main
started=()

say() { printf '\n==> %s\n' "$*"; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }
cpu_only() { [ "$(uname -s)" = Linux ] && ! has nvidia-smi && [ ! -e /dev/kfd ]; }

# A variable from the environment, else from .env, as the service itself reads it.
setting() {
  local from_file=''
  [ ! -f .env ] || from_file=$(sed -n "s/^$1=//p" .env | tail -n 1 | tr -d "\"'\r")
  printf '%s' "${!1:-${from_file:-$2}}"
}

stop_started() {
  local index
  for ((index = ${#started[@]} - 1; index >= 0; index--)); do
    kill "${started[index]}" 2>/dev/null || true
    wait "${started[index]}" 2>/dev/null || true
  done
}

install_ollama() {
  local manager build='' archive
  # The plain conda build brings gigabytes of CUDA libraries.
  if cpu_only; then build='=cpu*'; fi
  for manager in micromamba mamba conda; do
    has "$manager" || continue
    say "Installing Ollama $ollama_version with $manager into $home/ollama"
    "$manager" create -q -y -p "$home/ollama" -c conda-forge "ollama=$ollama_version$build" && return
    rm -rf "$home/ollama"
  done
  case "$(uname -s) $(uname -m)" in
    'Linux x86_64') archive=ollama-linux-amd64.tar.zst ;;
    'Linux aarch64') archive=ollama-linux-arm64.tar.zst ;;
    Darwin*) archive=ollama-darwin.tgz ;;
    *) fail 'Install Ollama from https://ollama.com/download, then run this again.' ;;
  esac
  [[ $archive != *.zst ]] || has zstd || fail "Ollama's archive needs zstd. Install zstd or Ollama, then run this again."
  say "Downloading Ollama $ollama_version into $home/ollama"
  download "https://github.com/ollama/ollama/releases/download/v$ollama_version/$archive" "$home/$archive"
  rm -rf "$home/unpacking" && mkdir -p "$home/unpacking/bin"
  # The macOS archive holds the program itself; the others hold bin/ and lib/.
  if [[ $archive == *darwin* ]]; then
    tar -xf "$home/$archive" -C "$home/unpacking/bin"
  else
    tar -xf "$home/$archive" -C "$home/unpacking"
  fi
  mv "$home/unpacking" "$home/ollama" && rm "$home/$archive"
}

# A download that was cut short goes on where it stopped, and is never taken for a whole one.
download() {
  [ -f "$2" ] && return
  curl --fail --location --retry 3 --progress-bar --continue-at - --output "$2.part" "$1" ||
    fail "Cannot download $1. Check the network, then run this again."
  mv "$2.part" "$2"
}

ollama_answers() { ollama list >/dev/null 2>&1; }

# The command is needed to set models up, even where the server runs elsewhere, as in a container.
start_ollama() {
  export PATH="$PATH:$home/ollama/bin"
  has ollama || install_ollama
  if ollama_answers; then
    say 'Using the Ollama that is already running'
    return
  fi
  [ "$(command -v ollama)" != "$home/ollama/bin/ollama" ] || export OLLAMA_MODELS=${OLLAMA_MODELS:-$home/models}
  # On a CPU, flash attention reads a long prompt more slowly.
  if cpu_only; then export OLLAMA_FLASH_ATTENTION=${OLLAMA_FLASH_ATTENTION:-0}; fi
  say "Starting Ollama (its log is $home/ollama.log)"
  OLLAMA_NO_CLOUD=1 ollama serve >"$home/ollama.log" 2>&1 &
  started+=($!)
  until ollama_answers; do
    kill -0 "${started[0]}" 2>/dev/null || fail "Ollama did not start: $(tail -n 1 "$home/ollama.log")"
    sleep 0.3
  done
}

set_up_small_model() {
  local folder=$home/small-model file
  ollama show "$small_model" >/dev/null 2>&1 && return
  say 'Downloading SmolLM2-1.7B-Instruct from Hugging Face (3.4 GB, once)'
  mkdir -p "$folder/weights"
  for file in config.json generation_config.json tokenizer.json tokenizer_config.json \
    special_tokens_map.json model.safetensors; do
    download "$small_source/$file" "$folder/weights/$file"
  done
  say 'Shrinking it to 1.1 GB (a few minutes, once)'
  cp "$root/scripts/Modelfile" "$folder/Modelfile"
  ollama create "$small_model" --quantize q4_K_M --file "$folder/Modelfile"
  rm -rf "$folder"
}

choose_model() {
  if ! $small && ! ollama show "$model" >/dev/null 2>&1; then
    say "Pulling $model"
    ollama pull "$model" || { say "Could not pull $model, so falling back to the small model"; small=true; }
  fi
  $small || return 0
  set_up_small_model
  model=$small_model
  # Its own prose is no more often right, and takes over twice as long: see docs/evaluation.md.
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

say 'Building inventory-agent (several minutes the first time)'
target=${CARGO_TARGET_DIR:-$root/target}
cargo build --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$target"
start_ollama
choose_model

if curl --silent --output /dev/null --noproxy '*' --max-time 2 "http://$bind/"; then
  fail "Something already answers at $bind. Stop it, or choose another address with --bind."
fi
say 'Starting the service and warming the model up (one to five minutes on a CPU)'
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
