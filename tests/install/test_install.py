"""The installed tree and the tarball, each moved to a path with a space in it."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from commands import ROOT, SYSTEM_LIBRARY, loaded_libraries, only, run
from PIL import Image

HERE = Path(__file__).resolve().parent
EXAMPLES = sorted((ROOT / "apps/examples").glob("*.c"))
LINKER_MARKS = {"__bss_start", "_edata", "_end"}
SMALL = ["--backend", "cpu", "--set", "sim.max_particles=20000"]
SHORT_RUN = ["run", "gauge", *SMALL, "--duration", "0.05", "--json"]


def draws(example):
    return "ombro/render.h" in example.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def installed(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install").resolve()
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def tarball(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", folder, cwd=folder)
    return only(folder.glob("ombro-*.tar.gz"))


@pytest.fixture(scope="module")
def unpacked(tarball, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked").resolve() / "GPU machine"
    folder.mkdir()
    run("tar", "--extract", "--file", tarball, "--directory", folder)
    return only(folder.iterdir())


def test_the_installed_program_uses_the_installed_library(installed):
    assert installed in loaded_libraries(installed / "bin/ombro")["libombro.so.0"].parents
    assert json.loads(run(installed / "bin/ombro", *SHORT_RUN))["backend"] == "cpu"


def test_no_library_is_looked_for_in_the_working_directory(build, installed):
    for tree in (build, installed):
        for file in [tree / "bin/ombro", *tree.glob("lib*/**/libombro*.so")]:
            path = run("patchelf", "--print-rpath", file).strip()
            assert not path or all(re.match(r"/|\$ORIGIN", entry) for entry in path.split(":")), (
                file
            )


def test_the_libraries_export_only_the_api(installed):
    libraries = list(installed.glob("lib*/**/libombro*.so"))
    assert libraries
    for library in libraries:
        names = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
        assert names
        assert {name for name in names if not name.startswith("ombro_")} <= LINKER_MARKS


def test_a_cmake_project_builds_the_examples(installed, tmp_path):
    assert EXAMPLES
    run("cmake", "-S", HERE, "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={installed}")
    run("cmake", "--build", tmp_path)
    for example in EXAMPLES:
        assert installed in loaded_libraries(tmp_path / example.stem)["libombro.so.0"].parents
        if not draws(example):  # which needs a display; tests/apps/test_embed.py runs it
            run(tmp_path / example.stem, cwd=tmp_path)


@pytest.mark.parametrize("tree", ["installed", pytest.param("unpacked", marks=pytest.mark.slow)])
def test_pkg_config_builds_the_examples(tree, request, tmp_path):
    assert EXAMPLES
    tree = request.getfixturevalue(tree)
    folder = only(tree.glob("lib*/**/pkgconfig"))
    for example in EXAMPLES:
        packages = ["ombro_render", "glfw3", "glew"] if draws(example) else ["ombro"]
        flags = shlex.split(
            run("pkg-config", "--cflags", "--libs", *packages, PKG_CONFIG_PATH=folder)
        )
        program = tmp_path / example.stem
        strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
        run("cc", *strict, example, "-o", program, *flags, "-lm", f"-Wl,-rpath,{folder.parent}")
        assert tree in loaded_libraries(program)["libombro.so.0"].parents


@pytest.mark.slow
def test_the_tarball_is_small_and_leaves_out_the_system_and_the_drivers(tarball, unpacked):
    assert tarball.stat().st_size < 30 * 2**20
    for file in unpacked.rglob("*.so*"):
        assert not SYSTEM_LIBRARY.match(file.name)
        assert not re.search("nvidia|libcuda|mesa|_dri|LLVM|glapi", file.name)
    assert list(unpacked.glob("share/doc/ombro/licences/libassimp*.txt"))


@pytest.mark.slow
def test_the_tarball_prefers_only_the_machines_graphics_libraries(unpacked):
    fallback = only(unpacked.glob("lib*/**/fallback"))
    for name, path in loaded_libraries(unpacked / "bin/ombro").items():
        from_system = bool(SYSTEM_LIBRARY.match(name)) or (fallback / name).exists()
        assert (unpacked not in path.parents) == from_system, path


@pytest.mark.parametrize("bare", [False, True], ids=["with-system-gl", "with-fallback-gl"])
@pytest.mark.slow
def test_the_tarball_simulates_and_draws(build, unpacked, bare, tmp_path):
    program = unpacked / "bin/ombro"
    variables = {"LD_LIBRARY_PATH": only(unpacked.glob("lib*/**/fallback"))} if bare else {}
    if bare:
        for name, path in loaded_libraries(program, **variables).items():
            assert SYSTEM_LIBRARY.match(name) or unpacked in path.parents, path
    expected = json.loads(run(build / "bin/ombro", *SHORT_RUN))["state_hash"]
    assert json.loads(run(program, *SHORT_RUN, **variables))["state_hash"] == expected

    picture = tmp_path / "rain.png"
    run(program, "render", "shelter", *SMALL, "--size", "160x90", "--out", picture, **variables)
    pixels = np.asarray(Image.open(picture).convert("L"))
    assert pixels.shape == (90, 160)
    assert pixels.std() > 5


def test_the_renderer_refuses_the_library_of_another_release(installed, tmp_path):
    if not list(installed.glob("lib*/**/libombro_render.so")):
        pytest.skip("the build has no graphics")
    (tmp_path / "other.c").write_text('const char *ombro_version(void) { return "99.0.0"; }')
    run("cc", "-shared", "-fPIC", "other.c", "-o", "other.so", cwd=tmp_path)
    words = [installed / "bin/ombro", "render", "gauge", *SMALL, "--out", "a.png"]
    said = run(*words, cwd=tmp_path, status=2, LD_PRELOAD=tmp_path / "other.so")
    assert "but libombro of 99.0.0" in said
