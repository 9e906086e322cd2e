#!/usr/bin/env bash
# Several agents share one daemon. Each opens its own URL in its own session, at the same time.
# Usage: several-agents.sh URL...
set -euo pipefail

agent() (
  export HERMES_SESSION=example-$$-$1
  trap 'hermesctl close >/dev/null' EXIT
  hermesctl open "$2" | sed "s/^/agent $1: /"
)

pids=()
for url; do
  agent "${#pids[@]}" "$url" &
  pids+=($!)
done
for pid in "${pids[@]}"; do wait "$pid"; done
