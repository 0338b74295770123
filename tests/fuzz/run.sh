#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh record|legacy|xml [SECONDS]
# Fuzzes one reader with libFuzzer, by default for ten minutes. It needs Clang, and the build of
# tests/run.sh, whose property tests write the first inputs. A finding is left in BUILD/fuzz.
set -euo pipefail

# shellcheck source=apps/setup.sh
source "$(dirname -- "$(realpath -- "${BASH_SOURCE[0]}")")/../../apps/setup.sh"
cd "$root"

case ${1:-} in
record) target=record sources=(sim/record/*.c) ;;
legacy | xml) target=vtk sources=(sim/wind/*.c sim/model/{model,rig}.c -lexpat -llz4 -llzma -lz) ;;
*) fail "name a reader: record, legacy or xml" ;;
esac
folder=$build/fuzz/$1
mkdir -p "$folder/corpus"
"$build/tests/bin/test_${target}_files" "$folder/corpus" "$1" >/dev/null 2>&1
clang -std=c17 -g -O1 -D_GNU_SOURCE -I. -Isim/include -fno-sanitize-recover=all \
    -fsanitize=fuzzer,address,undefined,float-cast-overflow "tests/fuzz/$target.c" \
    sim/base/{csv,error,file,text,text_stream}.c "${sources[@]}" -lm -o "$folder/fuzzer"
exec "$folder/fuzzer" "$folder/corpus" -max_total_time="${2:-600}" -max_len=12000 -timeout=10 \
    -artifact_prefix="$folder/" -print_final_stats=1
