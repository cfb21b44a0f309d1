#!/bin/sh
# Has schemathesis drive the debug binary by its own /openapi.json, for about a minute.
# It fails on a 5xx, or on a reply that the document does not describe. Run `cargo build` first.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
target=$(cd "${CARGO_TARGET_DIR:-$here/../../target}" && pwd)
venv=$target/openapi-venv
[ -d "$venv" ] || python3 -m venv "$venv"
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$here/requirements.txt"

folder=$(mktemp -d)
started=
trap 'kill $started 2>/dev/null || true; wait; rm -rf "$folder"' EXIT
trap 'exit 130' INT TERM HUP
cd "$folder"

# Prints the first match of a pattern in a file, once there is one.
await() {
    for _ in $(seq 300); do
        grep -s -o -m 1 "$1" "$2" && return
        sleep 0.1
    done
    cat "$2" >&2
    return 1
}

"$venv/bin/python" "$here/stand_in.py" >model.log &
started=$!
port=$(await '[0-9][0-9]*' model.log)
# The stand-in's calls do not fit the generated questions, and each tool's result must still be seen.
echo 'agent.check_arguments = false' >config.toml
env -i AGENT_API_KEYS=test-key "$target/debug/inventory-agent" serve --bind 127.0.0.1:0 \
    --config config.toml --database sqlite://test.db --model-url "127.0.0.1:$port" 2>service.log &
started="$started $!"
url=$(await 'http://127.0.0.1:[0-9]*' service.log)
await 'Ready' service.log >/dev/null

checks=not_a_server_error,status_code_conformance,content_type_conformance
checks=$checks,response_headers_conformance,response_schema_conformance
# /mcp replies by its own protocol, which tests/mcp checks with that protocol's clients.
timeout 300 "$venv/bin/schemathesis" run "$url/openapi.json" --checks $checks --exclude-path /mcp \
    --header 'Authorization: Bearer test-key' --header 'Accept: application/json' \
    --seed 1 --max-examples 25 --workers 1 --no-color "$@"
