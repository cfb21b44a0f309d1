#!/usr/bin/env bash
# Builds the library's two smaller forms, and checks that neither brings in what only the service needs.
set -euo pipefail
cd "$(dirname "$0")/.."

# check FEATURES UNWANTED_CRATES
check() {
  local flags=(--locked --no-default-features --features "$1") crates
  cargo clippy "${flags[@]}" --lib --examples -- -D warnings
  crates=$(cargo tree "${flags[@]}" --edges normal --prefix none)
  if grep -E "^($2)" <<<"$crates"; then
    echo "FAILED: those crates are built with the features '$1'" >&2
    exit 1
  fi
}

service_only='axum|calamine|opentelemetry|rmcp|sqlx'
check '' "$service_only|reqwest|tokio"
check agent "$service_only"
