#!/usr/bin/env bash
set -euo pipefail

if [[ ${1:-} == --help || ${1:-} == -h ]]; then
    cat <<'END'
Usage: tests/run.sh [CMAKE OPTION...]

Installs the packages that are missing, builds Ombro, and runs the C and the Python tests.
The build folder is build/, or what OMBRO_BUILD_DIR names. Tests that need a GPU, or the public
files in OMBRO_TEST_DATA, are skipped without them. With OMBRO_SLOW_TESTS=1 the long runs on glass
have their full length.
END
    exit
fi

# shellcheck source=tests/setup.sh
source "$(dirname -- "$(realpath -- "${BASH_SOURCE[0]}")")/setup.sh"

# shellcheck disable=SC2119
prepare_tests
configure "$build" -DOMBRO_TESTS=ON -DOMBRO_GRAPHICS=ON "$@"
compile "$build"
run_tests "$build"
