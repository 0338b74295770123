#!/usr/bin/env bash
# Usage: tests/sanitize.sh COMPUTE_SANITIZER TOOL TEST_EVERY_STAGE
# Runs every stage on the GPU under one of compute-sanitizer's tools. Without a GPU it exits with 77.
set -euo pipefail

"$3" cuda
options=()
[[ $2 != memcheck ]] || options=(--padding 256 --leak-check full)
exec "$1" --tool "$2" "${options[@]}" --error-exitcode 99 "$3" cuda
