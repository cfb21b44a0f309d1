#!/bin/sh
# Builds the service, a stub model and two peers, then measures them side by side on loopback.
# Needs Linux, cargo, python3, wrk and 5 GB of free disk. docs/performance.md has the method.
set -eu
cd "$(dirname "$0")"
target=${CARGO_TARGET_DIR:-$(cd ../.. && pwd)/target}
cargo build --release --locked --manifest-path ../../Cargo.toml --target-dir "$target"
# rig 0.46 asks for Rust 1.97.1 but builds on 1.95.
cargo build --release --locked --ignore-rust-version --target-dir "$target/peers"
[ -d "$target/peers/venv" ] || python3 -m venv "$target/peers/venv"
"$target/peers/venv/bin/python" -m pip install --quiet -r pydantic-service/requirements.txt
exec "$target/peers/venv/bin/python" measure.py "$target/release/inventory-agent" "$target/peers/release" "$@"
