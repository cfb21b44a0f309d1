# shellcheck shell=bash
# Part of run.sh: installs and starts Ollama.

ollama_version=0.24.0

# The name of the further archive that this machine's GPU needs, if any. $1 is the root of the file system.
gpu_add_on() {
  case $(head -n 1 "$1/etc/nv_tegra_release" 2>/dev/null) in
    *R36*) echo jetpack6 ;;
    *R35*) echo jetpack5 ;;
    *) if [ -e "$1/dev/kfd" ] && [ "$(uname -m)" = x86_64 ]; then echo rocm; fi ;;
  esac
}

cpu_only() { [ "$(uname -s)" = Linux ] && ! has nvidia-smi && [ -z "$(gpu_add_on '')" ]; }

# install_ollama FOLDER HARDWARE, where the hardware is "cpu", an add-on's name, or empty.
install_ollama() {
  local manager build=''
  # The plain conda build brings gigabytes of CUDA libraries.
  if [ "$2" = cpu ]; then build='=cpu*'; fi
  for manager in micromamba mamba conda; do
    # Only Ollama's own archives have the add-ons.
    if ! has "$manager" || [ "${2:-cpu}" != cpu ]; then continue; fi
    say "Installing Ollama $ollama_version with $manager into $1"
    "$manager" create -q -y -p "$1" -c conda-forge "ollama=$ollama_version$build" && return
    rm -rf "$1"
  done
  unpack_ollama "$1" "${2#cpu}"
}

# unpack_ollama FOLDER ADD_ON
unpack_ollama() {
  local archives archive url
  case "$(uname -s) $(uname -m)" in
    'Linux x86_64') archives=(ollama-linux-amd64.tar.zst) ;;
    'Linux aarch64') archives=(ollama-linux-arm64.tar.zst) ;;
    Darwin*) archives=(ollama-darwin.tgz) ;;
    *) fail 'Install Ollama from https://ollama.com/download, then run this again.' ;;
  esac
  [ -z "$2" ] || archives+=("${archives[0]%.tar.zst}-$2.tar.zst")
  [[ ${archives[0]} != *.zst ]] || has zstd || fail "Ollama's archive needs zstd. Install zstd, then run this again."
  say "Downloading Ollama $ollama_version into $1"
  rm -rf "$1.part" && mkdir -p "$1.part/bin"
  for archive in "${archives[@]}"; do
    url=https://github.com/ollama/ollama/releases/download/v$ollama_version/$archive
    download "$url" "$1-$archive" || cannot_download "$url"
    case $archive in
      # It holds the program itself; the others hold bin/ and lib/.
      *darwin*) tar -xzf "$1-$archive" -C "$1.part/bin" ;;
      # Not every tar knows zstd.
      *) zstd -dc "$1-$archive" | tar -xf - -C "$1.part" ;;
    esac
  done
  rm -rf "$1" && mv "$1.part" "$1"
  rm "$1"-ollama-*
}

ollama_answers() { ollama list >/dev/null 2>&1; }

# Pauses while the server with this process id and log starts, and fails if it has ended.
wait_for_server() {
  kill -0 "$1" 2>/dev/null || fail "Ollama did not start: $(tail -n 1 "$2")"
  sleep 0.3
}

# The command is needed to set models up, even where the server runs elsewhere, as in a container.
start_ollama() {
  local home=$1 hardware server
  export PATH="$PATH:$home/ollama/bin"
  if cpu_only; then hardware=cpu; else hardware=$(gpu_add_on ''); fi
  has ollama || install_ollama "$home/ollama" "$hardware"
  if ollama_answers; then
    say 'Using the Ollama that is already running'
    return
  fi
  [ "$(command -v ollama)" != "$home/ollama/bin/ollama" ] || export OLLAMA_MODELS=${OLLAMA_MODELS:-$home/models}
  # On a CPU, flash attention reads a long prompt more slowly.
  if cpu_only; then export OLLAMA_FLASH_ATTENTION=${OLLAMA_FLASH_ATTENTION:-0}; fi
  say "Starting Ollama (its log is $home/ollama.log)"
  OLLAMA_NO_CLOUD=1 ollama serve >"$home/ollama.log" 2>&1 &
  server=$!
  started+=("$server")
  until ollama_answers; do wait_for_server "$server" "$home/ollama.log"; done
}
