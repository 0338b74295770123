#!/usr/bin/env bash
set -euo pipefail

if [[ ${1:-} == --help || ${1:-} == -h ]]; then
    cat <<'END'
Usage: apps/quickstart.sh [SCENE] [--set KEY=VALUE...]

Installs the packages that are missing, builds Ombro and opens the viewer. Without a display it
writes quickstart.png into the build folder. SCENE is a built-in name, a YAML file or a model.
The build folder is build/, or what OMBRO_BUILD_DIR names.
END
    exit
fi

# shellcheck source=apps/setup.sh
source "$(dirname -- "$(realpath -- "${BASH_SOURCE[0]}")")/setup.sh"

install_missing "${build_needs[@]}"
if [[ -f $build/CMakeCache.txt ]] && is_present libcmocka-dev; then
    configure "$build" -DOMBRO_GRAPHICS=ON
else
    configure "$build" -DOMBRO_GRAPHICS=ON -DOMBRO_TESTS=OFF
fi
compile "$build"
say "built $build/bin/ombro"

if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    status=0
    "$build/bin/ombro" view "$@" || status=$?
    # Status 1 is a display that cannot be used, as is common over SSH. Bad input is status 2.
    ((status == 1)) || exit "$status"
    say "the viewer failed, so drawing a picture instead"
else
    say "there is no display, so drawing a picture"
fi
"$build/bin/ombro" render "$@" --out "$build/quickstart.png" --force
