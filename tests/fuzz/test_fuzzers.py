"""The fuzzers have a build of their own, which nothing else would keep working."""

import os
import re
import shutil
import subprocess

import pytest
from tested_build import BUILD, ROOT


@pytest.mark.slow
@pytest.mark.skipif(not (BUILD and shutil.which("clang")), reason="it needs Clang and a build")
@pytest.mark.parametrize("reader", ["record", "legacy", "xml"])
def test_a_fuzzer_builds_and_runs(reader):
    result = subprocess.run(
        [ROOT / "tests/fuzz/run.sh", reader, "1"],
        env=os.environ | {"OMBRO_BUILD_DIR": str(BUILD)},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    assert result.returncode == 0, result.stderr
    assert int(re.search(r"number_of_executed_units: (\d+)", result.stderr)[1]) > 10
