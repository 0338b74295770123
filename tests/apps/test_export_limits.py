"""`ombro export` with bad files and options, interrupted, short of room, and on long traces."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import h5py
import numpy as np
import pytest
from trace_tables import record_once

SLOW = bool(os.environ.get("OMBRO_SLOW_TESTS"))
AIR = "domain: {min_m: [-1, 0, -1], max_m: [1, 2, 1]}\nsim: {max_particles: 1100}\n"
OUTPUTS = ["t.csv", "t.ply", "t.h5"]


@pytest.fixture
def small(ombro, tmp_path_factory):
    return record_once(ombro, tmp_path_factory, "small", AIR, "--duration=0.2")


@pytest.fixture
def huge_frame(ombro, tmp_path_factory):
    size = ["--set=domain.max_m=60,8,60", f"--set=sim.max_particles={2e7 if SLOW else 4e5}"]
    return record_once(
        ombro, tmp_path_factory, "huge", AIR, "--duration=0", "--trace-fraction=1", *size
    )


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_bad_options_are_refused_and_nothing_is_written(ombro, tmp_path, small):
    for words, cause in [
        ([], "needs a trace and --out"),
        (["--out=t.xlsx"], "end it with .csv, .ply or .vtkhdf"),
        (["--out=t", "--format=vtp"], "choose csv, ply or vtkhdf"),
        (["--out=t.csv", "--table=glass_drops"], "choose one of drops, frames, impacts"),
        (["--out=t.csv", "--columns=id,size"], "no column 'size'; choose among id, position"),
        (["--out=t.csv", "--columns="], "no column ''"),
        (["--out=t.csv", "--start=0.2", "--end=0.1"], "give a later end"),
        (["--out=t.h5", "--start=0.11", "--end=0.19"], "3 frames run from 0 to 0.2 s"),
        (["--out=t.csv", "--table=impacts", "--start=5"], "no frame in that range"),
        (["--out=t.csv", "--start=0,1"], "give a number"),
        (["--out=t.csv", "--up-axis=z"], "only PLY"),
        (["--out=frames/", "--table=frames"], "export it as CSV"),
        (["--out=-", "--format=ply"], "only CSV"),
        (["--out=-", "--json"], "give --out a file"),
        (["--out=no/t.csv"], "check that its folder exists"),
        (["--out=.", "--format=csv"], "not an ordinary file"),
    ]:
        assert cause in ombro("export", small, *words, status=2).stderr
    assert names_in(tmp_path) == []


def test_files_are_replaced_only_with_force_and_the_trace_never(ombro, tmp_path, small):
    for out, kept in zip(OUTPUTS, ["t.csv", "t_0002.ply", "t.h5"], strict=True):
        (tmp_path / kept).write_text("precious")
        before = names_in(tmp_path)
        assert "--force" in ombro("export", small, "--out", out, status=2).stderr
        assert ((tmp_path / kept).read_text(), names_in(tmp_path)) == ("precious", before)
        ombro("export", small, "--out", out, "--force")
        assert (tmp_path / kept).stat().st_size > 10_000
    whole = small.read_bytes()
    for link in ["link.csv", "link_0001.ply"]:
        (tmp_path / link).symlink_to(small)
    for out in [small, "link.csv", "link.ply"]:
        assert (
            "the trace itself" in ombro("export", small, "--out", out, "--force", status=2).stderr
        )
    assert small.read_bytes() == whole


def change(path, value, row=1):
    def edit(file):
        file[path][row] = value

    return edit


def replace(path, make):
    def edit(file):
        values = make(file.pop(path)[()])
        if values is not None:
            file[path] = values

    return edit


def state(path, name, value):
    return lambda file: file[path].attrs.modify(name, value)


def test_a_wrong_or_damaged_file_gets_one_clear_line(ombro, tmp_path, small):
    whole = small.read_bytes()
    (tmp_path / "cut.vtkhdf").write_bytes(whole[:-1000])
    (tmp_path / "stub.vtkhdf").write_bytes(whole[:20])
    (tmp_path / "text.vtkhdf").write_text("time,id\n")
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["VTKHDF/Points"] = np.zeros((2, 3))
    files = ["--snapshot=s.h5", "--fields=f.vtkhdf", "--set=objects.ground.shape=plane"]
    ombro("run", small.with_suffix(".yaml"), "--duration=0", "--backend=cpu", *files)
    cases = [
        ("cut.vtkhdf", "is truncated: its end is missing"),
        ("stub.vtkhdf", "truncated or damaged"),
        ("text.vtkhdf", "is not HDF5"),
        ("other.h5", "is HDF5, but not an Ombro trace"),
        ("s.h5", "is a snapshot, not a trace"),
        ("f.vtkhdf", "is a file of fields, not a trace"),
        ("none.vtkhdf", "No such file"),
    ]
    for edit, cause in [
        (state("ombro", "format_version", 2), "version 2, but this Ombro reads up to 1; upgrade"),
        (state("ombro", "dt_s", 0), "out of range"),
        (state("VTKHDF/Steps", "NSteps", 2**60), "Values lacks some of its"),
        (state("ombro/edits", "RowsAtClose", 5), "edits/step lacks some of its 5 rows"),
        (change("VTKHDF/Steps/Values", np.nan), "frame 1 is not a whole number of steps"),
        (change("VTKHDF/Steps/PointOffsets", 7), "does not add up at frame 1"),
        (change("VTKHDF/NumberOfPoints", 10**12, 2), "lacks some of its"),
        (change("ombro/impacts/RowsCommitted", -1), "does not add up at frame 1"),
        (replace("VTKHDF/Points", lambda rows: rows[:, :2]), "wrong type or shape"),
        (replace("VTKHDF/PointData/id", lambda rows: rows.astype(float)), "wrong type or shape"),
        (replace("VTKHDF/PointData/kind", lambda _: None), "kind is missing"),
        (replace("ombro/scene", lambda _: 5), "scene is missing, or is not UTF-8"),
    ]:
        cases.append((f"{len(cases)}.vtkhdf", cause))
        with h5py.File(shutil.copy(small, tmp_path / cases[-1][0]), "r+") as file:
            edit(file)
    before = names_in(tmp_path)
    for name, cause in cases:
        (line,) = ombro("export", name, "--out=t.csv", status=2).stderr.splitlines()
        assert line.startswith(f"ombro: {name}: ")
        assert cause in line
    assert names_in(tmp_path) == before


def repack(source, target, **storage):
    """Writes every dataset anew, as h5repack does, and with rows past those that are committed."""
    with h5py.File(shutil.copy(source, target), "r+") as file:
        names = []
        file.visit(names.append)
        for name in names:
            if isinstance(file[name], h5py.Dataset) and file[name].ndim and len(file[name]):
                old = file.pop(name)
                is_torn = old.dtype.kind != "S"
                rows = np.concatenate([old[:], old[:1]]) if is_torn else old[:]
                file.create_dataset(name, data=rows, **storage).attrs.update(old.attrs)


def test_a_repacked_trace_is_read_and_a_damaged_chunk_is_found(ombro, tmp_path, small):
    expected = ombro("export", small, "--out=-").stdout
    repack(small, tmp_path / "plain.h5")
    repack(small, tmp_path / "gzip.h5", compression="gzip", fletcher32=True)
    repack(small, tmp_path / "lzf.h5", compression="lzf")
    for name in ["plain.h5", "gzip.h5"]:
        assert ombro("export", name, "--out=-").stdout == expected
    assert "repack it with gzip" in ombro("export", "lzf.h5", "--out=-", status=2).stderr
    with h5py.File(tmp_path / "gzip.h5") as file:
        place = file["VTKHDF/Points"].id.get_chunk_info(1).byte_offset
    with (tmp_path / "gzip.h5").open("r+b") as file:
        file.seek(place + 20)
        file.write(b"scratch")
    before = names_in(tmp_path)
    (line,) = ombro("export", "gzip.h5", "--out=t.csv", status=2).stderr.splitlines()
    assert "damaged or edited trace: /VTKHDF/Points cannot be read" in line
    assert names_in(tmp_path) == before


def test_a_trace_without_frames_gives_a_header(ombro, tmp_path, small):
    with h5py.File(shutil.copy(small, tmp_path / "t.vtkhdf"), "r+") as file:
        file["VTKHDF/Steps"].attrs.modify("NSteps", 0)
    assert ombro("export", "t.vtkhdf", "--out=-", "--columns=time,id").stdout == "time_s,id\n"
    ombro("export", "t.vtkhdf", "--out=t.h5")
    assert ombro.json("inspect", "t.h5")["frames"] == 0
    assert "has no frames" in ombro("export", "t.vtkhdf", "--out=t.ply", status=2).stderr
    assert "has no frames" in ombro("run", "t.vtkhdf", status=2).stderr


@pytest.mark.parametrize("out", OUTPUTS)
def test_a_full_disk_leaves_the_old_file_and_no_half_one(ombro, tmp_path, huge_frame, out):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    (tmp_path / out).write_text("precious")
    result = ombro("export", huge_frame, "--out", out, "--force", status=1, preexec_fn=limit)
    (line,) = result.stderr.splitlines()
    assert "the disk is full" in line
    assert (names_in(tmp_path), (tmp_path / out).read_text()) == ([out], "precious")


@pytest.mark.parametrize("out", OUTPUTS)
def test_an_interrupt_leaves_no_half_file(ombro, tmp_path, huge_frame, out):
    """It tries again if the export was done before the signal came."""
    for _ in range(20):
        process = ombro.start("export", huge_frame, "--out", out)
        while not names_in(tmp_path):
            assert process.poll() is None
            time.sleep(0.0005)
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGTERM)
        messages = process.communicate()[1]
        if process.returncode != 0:
            break
        (tmp_path / out).unlink()
    assert (process.returncode, messages) == (1, "ombro: the export was stopped\n")
    assert names_in(tmp_path) == []


def test_a_pipe_that_closes_or_fills_ends_the_export(ombro, huge_frame):
    with ombro.start("export", huge_frame, "--out=-") as process:
        assert process.stdout.readline().startswith("time_s,frame,id,")
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (-signal.SIGPIPE, "")
    with open("/dev/full", "wb") as full:
        command = ombro.command("export", huge_frame, "--out=-")
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
    assert (result.returncode, b"the disk is full" in result.stderr) == (1, True)


def peak_mb(ombro, *words):
    """Through a small process, since a child's peak starts at its parent's size."""
    script = (
        "import os, sys; _, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], "
        "os.environ), 0); print(usage.ru_maxrss); sys.exit(status != 0)"
    )
    command = [sys.executable, "-S", "-c", script, *ombro.command(*words)]
    # AddressSanitizer would hold on to what has been freed.
    options = (
        os.environ.get("ASAN_OPTIONS", "")
        + ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
    )
    env = os.environ | {"ASAN_OPTIONS": options}
    return int(subprocess.check_output(command, cwd=ombro.folder, env=env).split()[-1]) / 1024


@pytest.mark.long
def test_memory_grows_neither_with_the_trace_nor_with_a_frame(ombro, tmp_path_factory, huge_frame):
    short_s = 20 if SLOW else 0.5
    traces = [
        record_once(
            ombro, tmp_path_factory, f"{seconds}s", AIR, "--duration", seconds, "--trace-interval=0"
        )
        for seconds in [short_s, 10 * short_s]
    ] + [huge_frame]
    for is_packed in [False, True]:
        for out in ["t.csv", "ply/", f"{is_packed}.h5"][:: 1 if SLOW or not is_packed else 3]:
            short, long, huge = (
                peak_mb(ombro, "export", trace, "--out", f"{i}{out}", "--force")
                for i, trace in enumerate(traces)
            )
            print(f"{out}, from a packed trace: {is_packed}: {short:.1f} {long:.1f} {huge:.1f} MB")
            assert max(long, huge) < short + 1.5
        traces = [f"{i}False.h5" for i in range(3)]
