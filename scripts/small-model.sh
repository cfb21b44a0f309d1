# shellcheck shell=bash
# Part of run.sh: puts SmolLM2-1.7B into Ollama.

small_source=https://huggingface.co/HuggingFaceTB/SmolLM2-1.7B-Instruct

# set_up_small_model NAME WORK_FOLDER MODELFILE
set_up_small_model() {
  local folder=$2 url=$small_source-GGUF/resolve/main/smollm2-1.7b-instruct-q4_k_m.gguf
  ollama show "$1" >/dev/null 2>&1 && return
  mkdir -p "$folder"
  say 'Downloading SmolLM2-1.7B-Instruct from Hugging Face (1.1 GB, once)'
  if ! download "$url" "$folder/model.gguf"; then
    # A download that had begun is better resumed than replaced by a larger one.
    [ ! -s "$folder/model.gguf.part" ] || cannot_download "$url"
    say 'The ready-made file cannot be had, so downloading the full weights (3.4 GB, once)'
    download_weights "$folder/weights"
    convert_weights "$folder" "$3"
  fi
  sed 's|^FROM .*|FROM ./model.gguf|' "$3" >"$folder/Modelfile"
  ollama create "$1" --file "$folder/Modelfile"
  rm -rf "$folder"
}

download_weights() {
  local file
  mkdir -p "$1"
  for file in config.json generation_config.json tokenizer.json tokenizer_config.json \
    special_tokens_map.json model.safetensors; do
    download "$small_source/resolve/main/$file" "$1/$file" || cannot_download "$small_source/resolve/main/$file"
  done
}

# Ollama stopped converting safetensors in 0.34. The last line is the command's own version, whatever server runs.
can_convert() {
  [[ $("$1" --version 2>&1 | tail -n 1) =~ \ 0\.([0-9]+)\. ]] && ((BASH_REMATCH[1] > 0 && BASH_REMATCH[1] < 34))
}

# Makes model.gguf on a server of its own, since the one that will run the model may be unable to.
convert_weights() {
  local folder=$1 converter=ollama log=$1/converter.log server address='' made
  if ! can_convert "$converter"; then
    converter=$folder/converter/bin/ollama
    [ -x "$converter" ] || install_ollama "$folder/converter" cpu
  fi
  say 'Shrinking it to 1.1 GB (a few minutes, once)'
  : >"$log"
  OLLAMA_HOST=127.0.0.1:0 OLLAMA_MODELS=$folder/store OLLAMA_NO_CLOUD=1 "$converter" serve >>"$log" 2>&1 &
  server=$!
  started+=("$server")
  until [ -n "$address" ]; do
    wait_for_server "$server" "$log"
    address=$(sed -n 's/.*Listening on \(127[0-9.:]*\).*/\1/p' "$log")
  done
  cp "$2" "$folder/Modelfile"
  OLLAMA_HOST=$address "$converter" create converted --quantize q4_K_M --file "$folder/Modelfile"
  made=$(OLLAMA_HOST=$address "$converter" show converted --modelfile | sed -n 's/^FROM //p')
  stop "$server"
  forget "$server"
  mv "$made" "$folder/model.gguf"
  rm -rf "$folder/store" "$folder/weights"
}
