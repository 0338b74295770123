"""Fixtures for the tests of the Python package, which ../conftest.py has put on the path."""

import os
import subprocess
import sys
import textwrap

import pytest
from tested_build import IS_SANITIZED

# An interpreter that was built without AddressSanitizer cannot load a library built with it.
if IS_SANITIZED:
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def python():
    """Runs a script in an interpreter of its own, and gives what it printed."""

    def run(script, status=0):
        result = subprocess.run(
            [sys.executable, "-X", "faulthandler", "-c", textwrap.dedent(script)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        assert result.returncode == status, result.stdout + result.stderr
        for complaint in ["Exception ignored", "HDF5"]:
            assert complaint not in result.stderr, result.stderr
        return result.stdout

    return run
