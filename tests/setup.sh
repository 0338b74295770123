# shellcheck shell=bash
# What the tests need beyond the build, and running them: sourced by tests/run.sh and .ci/run.

# shellcheck source=apps/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../apps/setup.sh"

venv=$build/venv

test_needs=(
    libcmocka-dev libx11-dev locales python3:python3 glslangValidator:glslang-tools patchelf:patchelf
    Xvfb:xvfb xauth:xauth xdotool:xdotool ffmpeg:ffmpeg libopenmpi-dev mpirun:openmpi-bin
)

make_venv() {
    cmp -s "$root/tests/requirements.txt" "$venv/requirements.txt" &&
        "$venv/bin/python" -c 'import pytest' 2>/dev/null && return
    say "installing the Python packages of tests/requirements.txt into $venv"
    python3 -m venv --clear "$venv"
    "$venv/bin/python" -m pip install --quiet --no-compile --requirement "$root/tests/requirements.txt"
    cp "$root/tests/requirements.txt" "$venv/"
}

# A locale with a decimal comma, for the tests alone.
make_locale() {
    [[ ! -f $build/locale/de_DE.UTF-8/LC_NUMERIC ]] || return 0
    mkdir -p "$build/locale"
    localedef --inputfile=de_DE --charmap=UTF-8 "$build/locale/de_DE.UTF-8"
}

# prepare_tests [FURTHER NEED...]
prepare_tests() {
    python3 -c 'import ensurepip' 2>/dev/null || set -- "$@" python3-venv
    install_missing "${build_needs[@]}" "${test_needs[@]}" "$@"
    make_venv
    make_locale
}

# run_tests BUILD_FOLDER [LABEL [PYTHON_FILE...]] runs the Python tests, by default all, even if a C
# test has failed. It leaves out the tests that have the label.
run_tests() (
    export LOCPATH=$build/locale OMBRO_PROGRAM=$1/bin/ombro
    OMBRO_TEST_DATA=$(realpath -m -- "${OMBRO_TEST_DATA:-$root/../shared/data}")
    export OMBRO_TEST_DATA
    cd "$root" || exit
    status=0
    files=("${@:3}")
    jobs=$(($(nproc) < 4 ? $(nproc) : 4))
    # Threads that spin while they wait would take the cores from the other tests.
    export OMP_WAIT_POLICY=passive
    ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error \
        ${2:+--label-exclude "$2"} || status=1
    "$venv/bin/python" -m pytest -ra -p no:cacheprovider -n "$jobs" --dist loadfile \
        ${2:+-m "not $2"} "${files[@]:-tests}" || status=1
    exit "$status"
)
