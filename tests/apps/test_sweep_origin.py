"""`ombro sweep`: files, the program and its library change while the runs are under way."""

import os
import shutil
import signal
from pathlib import Path

import pytest
import sweeps
from sweeps import STUDY, column, hold_run, table_of, under_way, write_roof

# Fixtures.
yard = sweeps.yard
unbroken = sweeps.unbroken


@pytest.fixture
def original(ombro, monkeypatch):
    """The program's path, once `ombro` runs a copy of it."""
    path = ombro.path
    monkeypatch.setenv("LD_LIBRARY_PATH", str(path.parents[1] / "lib"))
    ombro.path = Path(shutil.copy(path, ombro.folder))
    return path


def test_a_model_that_changes_on_the_way_stops_the_sweep(ombro):
    write_roof(ombro, "a")
    words = (*STUDY, "--set", "objects.roof.model=a.obj", "--out", "s")
    with under_way(ombro.start(*words), runs_ended=1) as process:
        write_roof(ombro, "a", y=0.65)
        assert process.wait() == 1
        assert "was changed while the runs were reading it" in process.stderr.read()
    assert set(column(ombro, "status")) == {"done", "pending"}


def test_a_program_that_is_rebuilt_on_the_way_stops_the_sweep(ombro, unbroken, original):
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=1) as process:
        ombro.path.unlink()
        shutil.copy(original, ombro.path)
        assert process.wait() == 1
        assert "this program was rebuilt" in process.stderr.read()
    assert set(column(ombro, "status")) == {"done", "pending"}
    ombro("sweep", "s")
    assert table_of(ombro) == unbroken


@pytest.mark.parametrize("ending", [signal.SIGCONT, signal.SIGKILL])
def test_a_run_during_which_the_program_is_replaced_does_not_count(ombro, original, ending):
    """It may have started from the new program, or from half of it."""
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=0) as process:
        run = hold_run(process)
        done_before = len(list(ombro.folder.glob("s/runs/*/run.json")))
        ombro.path.unlink()
        shutil.copy(original, ombro.path)
        os.kill(run, ending)
        assert process.wait() == 1
        assert "this program was rebuilt" in process.stderr.read()
    assert column(ombro, "status") == ["done"] * done_before + ["pending"] * (8 - done_before)


@pytest.mark.usefixtures("original")
def test_a_run_that_cannot_start_stops_the_sweep_and_has_not_failed(ombro):
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=1) as process:
        ombro.path.chmod(0o644)
        assert process.wait() == 1
        assert f"cannot start a run of {ombro.path}: Permission denied" in process.stderr.read()
    assert set(column(ombro, "status")) == {"done", "pending"}


def test_a_library_that_cannot_be_loaded_is_named(ombro, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(ombro.folder))
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=1) as process:
        (ombro.folder / "libjansson.so.4").write_text("")
        assert process.wait() == 1
    assert "libjansson.so.4: file too short" in column(ombro, "error")[-1]


@pytest.mark.parametrize(
    ("place", "message"), [("loaded", "was rebuilt or removed"), ("first", "was made by 9")]
)
def test_another_library_stops_the_sweep(ombro, monkeypatch, place, message):
    """It replaces the one that is loaded, or has another version and is found before that."""
    name, version = "libombro.so.0", ombro("--version").stdout.split()[1].encode() + b"\0"
    data = (ombro.path.parents[1] / "lib" / name).read_bytes()
    folders = [ombro.folder / "first", ombro.folder / "loaded"]
    for folder in folders:
        folder.mkdir()
    (folders[1] / name).write_bytes(data)
    other = ombro.folder / name
    other.write_bytes(
        data.replace(version, b"9" + version[1:]) if place == "first" else data + b"1"
    )
    monkeypatch.setenv("LD_LIBRARY_PATH", ":".join(map(str, folders)))
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=1) as process:
        other.replace(ombro.folder / place / name)
        assert process.wait() == 1
        assert message in process.stderr.read()
    assert set(column(ombro, "status")) == {"done", "pending"}
