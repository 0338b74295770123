"""`ombro sweep`: the files of --keep."""

import json
import os
import re
import resource
import shutil

import pytest
import sweeps
from sweeps import RATES, column, files_of, rows_of, sweep, table_of, under_way

# Fixtures.
yard = sweeps.yard
unbroken = sweeps.unbroken


def test_files_are_kept_on_request_also_afterwards(ombro):
    gauge = ("--set", "disdrometers.d.center_m=0,0.5,0")
    sweep(ombro, *gauge)
    table, [row] = table_of(ombro), rows_of(ombro)
    folder = ombro.folder / "s/runs" / row["run"]
    assert sorted(os.listdir(folder)) == ["run.json", "scene.yaml"]
    sweep(ombro, *gauge, "--keep", "trace,fields", "--keep", "disdrometers,snapshot")
    assert table_of(ombro) == table
    for name in ["trace.vtkhdf", "snapshot.h5"]:
        assert ombro.json("inspect", folder / name)["state_hash"] == row["state_hash"]
    assert ombro.json("inspect", folder / "fields.vtkhdf")["frames"] == 1
    assert "rate_mm_h" in (folder / "disdrometers.csv").read_text()
    (folder / "trace.vtkhdf").unlink()
    assert " took " in ombro("sweep", "s").stderr
    assert " took " not in ombro("sweep", "s").stderr
    assert (folder / "trace.vtkhdf").exists()


@pytest.mark.parametrize(
    "values", ["ground.water=true,false", "objects.slab.position_m=[0,0,0],[9,0,0]"]
)
def test_a_run_without_fields_is_done_with_its_other_files(ombro, values):
    sweep(ombro, "--vary", values, "--keep", "fields,snapshot")
    assert column(ombro, "status") == ["done", "done"]
    folders = [ombro.folder / "s/runs" / run for run in column(ombro, "run")]
    assert [(folder / "fields.vtkhdf").exists() for folder in folders] == [True, False]
    assert all((folder / "snapshot.h5").exists() for folder in folders)
    assert " took " not in ombro("sweep", "s").stderr


@pytest.mark.parametrize("is_done_before", [False, True])
def test_a_file_that_fails_fails_its_row_but_leaves_the_figures(ombro, is_done_before):
    late = ("--set", "trace.start_s=9")
    if is_done_before:
        sweep(ombro, *late)
    tally = json.loads(sweep(ombro, *late, "--keep", "trace", "--json", status=1).stdout)
    assert (tally["done"], tally["failed"], tally["pending"]) == (0, 1, 0)
    [row] = rows_of(ombro)
    assert (row["status"], row["steps"]) == ("failed", "5")
    assert "the trace would start at 9 s" in row["error"]
    assert " took " not in ombro("sweep", "s", "--keep", "none").stderr
    assert rows_of(ombro) == [row | {"status": "done", "error": ""}]


def test_a_run_is_pending_until_it_has_its_files(ombro, module_ombro, unbroken):
    shutil.copytree(module_ombro.folder / "s", ombro.folder / "s")
    hashes = column(ombro, "state_hash")
    with under_way(ombro.start("sweep", "s", "--keep=fields", "--json"), runs_ended=1) as process:
        process.terminate()
        assert process.wait() == 1
        tally = json.load(process.stdout)
    assert 0 < tally["pending"] == 8 - len(list(ombro.folder.rglob("fields.vtkhdf")))
    assert column(ombro, "status").count("pending") == tally["pending"]
    assert column(ombro, "state_hash") == hashes


@pytest.mark.parametrize(("room", "words"), [(20000, ["--keep", "trace"]), (3500, ["--seeds", 20])])
def test_a_full_disk_loses_nothing(ombro, room, words):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    sweep(ombro, *RATES)
    before, hashes = files_of(ombro), column(ombro, "state_hash")
    result = sweep(ombro, *RATES, "--seeds", 2, *words, status=1, preexec_fn=limit)
    assert "too large" in result.stderr
    for path in (path for path in before if "runs" in path.parts):
        assert re.sub(rb',\s+"keep_errors": {[^}]*}', b"", path.read_bytes()) == before[path]
    assert set(hashes) <= set(column(ombro, "state_hash"))
    assert not [*ombro.folder.rglob("*.vtkhdf"), *ombro.folder.rglob(".ombro-*")]
    assert ombro.json("sweep", "s", "--seeds", 2)["done_before"] == (0 if "trace" in words else 2)
    assert column(ombro, "status") == ["done"] * 4
