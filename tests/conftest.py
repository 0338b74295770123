"""Fixtures for the tests that drive the `ombro` program as a user does."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from launcher import as_ranks
from tested_build import BUILD, PROGRAM, ROOT

# The package is that of the program's build folder, or without one the installed one. The process
# that leads parallel workers needs it too, to show their warnings, and reads only this file.
if BUILD:
    sys.path.insert(0, str(BUILD / "python"))


def pytest_configure(config):
    config.addinivalue_line("markers", "long: left out of CI's run under sanitizers")
    config.addinivalue_line("markers", "slow: skipped unless OMBRO_SLOW_TESTS is set")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("OMBRO_SLOW_TESTS"):
        pytest.skip("set OMBRO_SLOW_TESTS")


class Program:
    """Runs `ombro` in a test's own folder."""

    def __init__(self, folder, launcher=()):
        self.launcher = launcher
        self.path = PROGRAM
        self.folder = folder

    def command(self, *words):
        return [*self.launcher, str(self.path), *map(str, words)]

    def __call__(self, *words, status=0, env=None, **options):
        result = subprocess.run(
            self.command(*words),
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    def start(self, *words):
        return subprocess.Popen(
            self.command(*words),
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)


@pytest.fixture
def ombro(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="module")
def module_ombro(tmp_path_factory):
    """The same in a folder that a module's tests share."""
    return Program(tmp_path_factory.mktemp("module"))


@pytest.fixture
def ranks(ombro):
    """`ranks(3)` is `ombro` as three MPI ranks."""
    if not shutil.which("mpirun"):
        pytest.skip("Open MPI is not installed")
    return lambda count: Program(ombro.folder, as_ranks(count))


@pytest.fixture
def public_data():
    folder = Path(os.environ.get("OMBRO_TEST_DATA", ROOT.parent / "shared/data")).resolve()
    if not folder.is_dir():
        pytest.skip("the public test files are absent; set OMBRO_TEST_DATA")
    return folder


@pytest.fixture(scope="module")
def display():
    """The environment for a virtual screen of 1920x1200."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    screen = ["-screen", "0", "1920x1200x24"]
    command = ["Xvfb", "-displayfd", "1", *screen, "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield {"DISPLAY": ":" + server.stdout.readline().strip(), "WAYLAND_DISPLAY": ""}
        finally:
            server.terminate()
