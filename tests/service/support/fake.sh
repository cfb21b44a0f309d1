#!/usr/bin/env bash
# Plays the program whose name it is linked under, for the tests of scripts/run.sh.
set -eu
name=$(basename "$0")
echo "$name $*" >>"$FAKE/calls"
last=${*: -1}

wait_for() {
  for _ in $(seq 600); do
    [ ! -e "$FAKE/$1" ] || return 0
    sleep 0.1
  done
  exit 1
}

link_as() { mkdir -p "$(dirname "$1")" && ln -s "$(readlink "$0")" "$1"; }

version=${VERSION:-0.35.0}
[[ $0 != */converter/* ]] || version=0.24.0

case "$name $*" in
  'uname -s') echo Linux ;;
  'uname -m') echo "${MACHINE:-x86_64}" ;;
  cargo*)
    [ "${BUILD:-}" != broken ] || { echo 'error: no linker' && exit 1; }
    wait_for created
    link_as "$last/release/inventory-agent"
    ;;
  inventory-agent*) wait_for asked ;;
  micromamba*) link_as "$5/bin/ollama" ;;
  curl*/readyz) echo '"ready"' && touch "$FAKE/asked" ;;
  curl*http://*) exit 7 ;;
  curl*)
    file=${*: -2:1}
    [[ $last != *.gguf || ${GGUF:-} != refused ]] || exit 22
    echo bytes >"$file"
    [[ $last != *.gguf || ${GGUF:-} != cut ]] || exit 18
    ;;
  'ollama --version') echo "ollama version is $version" ;;
  'ollama serve') echo 'msg="Listening on 127.0.0.1:1 (version)"' && exec sleep 60 ;;
  'ollama create'*--quantize*) [ "$version" = 0.24.0 ] && echo converted >"$FAKE/blob" ;;
  'ollama show'*--modelfile) echo "FROM $FAKE/blob" ;;
  'ollama create'*) [ -f "$(dirname "$last")/$(sed -n 's/^FROM //p' "$last")" ] && touch "$FAKE/created" ;;
  'ollama show'*) exit 1 ;;
esac
