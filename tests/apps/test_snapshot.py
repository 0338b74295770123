"""Snapshots from the command line: resuming, moving, interrupting, and bad files."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

SCENE = """\
rain: {rate_mm_h: 200}
wind: {velocity_m_s: [0, 0, -3], gust_m_s: 1}
domain: {min_m: [-0.5, 0, -0.5], max_m: [0.5, 1, 0.5]}
sim: {max_particles: 4000, duration_s: 0.2, spin_up_s: 2}
ground: {cell_m: 0.1}
glass: {max_drops: 2000, max_particles: 500}
ripples: {max_count: 500}
objects:
  - {name: ground, shape: plane, material: asphalt}
  - {name: "toit, été", model: models/roof.obj}
ponds: [{name: pond, center_m: [0, 0.01, 0]}]
drains: [{name: grate, size_m: [0.2, 0.2], capacity_l_s: 0.01}]
gauges: [{name: open, center_m: [0.3, 0.9, 0.3], size_m: [0.2, 0.2]}]
disdrometers: [{name: mast, center_m: [0.3, 0.8, 0.3], size_m: [0.2, 0.2]}]
panes: [{name: pane, center_m: [0.2, 0.5, 0.2], size_m: [0.1, 0.1]}]
"""
ROOF = "v -0.4 0.5 -0.4\nv -0.4 0.6 0\nv 0 0.6 0\nf 1 2 3\n"
CPU = ["--backend", "cpu", "--threads", 1]
LOG = ["edits", "settings", "added_drops", "added_glass_drops", "disturbances"]
ROOT = "ombro_snapshot"


@pytest.fixture
def saved(ombro, tmp_path):
    """The report of the run that wrote s.h5."""
    (tmp_path / "models").mkdir()
    (tmp_path / "models/roof.obj").write_text(ROOF)
    (tmp_path / "scene.yaml").write_text(SCENE, encoding="utf-8")
    return ombro.json("run", "scene.yaml", *CPU, "--snapshot", "s.h5")


def hash_of(ombro, *words):
    return ombro.json("run", *words, *CPU)["state_hash"]


def checksum(values):
    """As docs/snapshots.md defines it."""
    values = np.ascontiguousarray(values).ravel()
    bits = values.view(f"u{values.itemsize}").astype(np.uint64)
    places = np.arange(1, len(bits) + 1, dtype=np.uint64)
    mixed = (bits + places * np.uint64(0x9E3779B97F4A7C15)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.sum((mixed ^ mixed >> np.uint64(32)) * np.uint64(0x94D049BB133111EB))


def test_a_run_in_two_parts_is_the_run_in_one(ombro, tmp_path, saved):
    whole = ombro.json("run", "scene.yaml", *CPU, "--duration", 0.5)
    again = ["--duration", 0.3, "--snapshot", "s.h5", "--trace", "t.vtkhdf"]
    assert "--force" in ombro("run", "s.h5", *again, status=2).stderr
    rest = ombro.json("run", "s.h5", *again, "--force", "--backend", "cpu", "--threads", 2)
    parts = ["water_m3", "gauges", "disdrometers", "drains", "glass", "ripples"]
    for key in ["time_s", "state_hash", *parts]:
        assert rest[key] == whole[key]

    facts, trace = ombro.json("inspect", "s.h5"), ombro.json("inspect", "t.vtkhdf")
    assert (facts["type"], facts["steps"]) == ("snapshot", 50)
    assert facts["state_hash"] == trace["state_hash"] == whole["state_hash"]
    assert facts["models"] == [str(tmp_path / "models/roof.obj")]
    assert (trace["start_s"], trace["frames"]) == (saved["time_s"], 4)
    text = ombro("run", "s.h5", "--duration", 0, *CPU).stdout
    for line in ["absorbed", "\nsurfaces ", "\nrun-off ", "\ndrain       grate: ", "\nripples "]:
        assert line in text


@pytest.mark.slow
def test_a_resumed_run_gives_the_same_picture(ombro, tmp_path, saved):
    small = ["--size", "96x54", *CPU]
    ombro("render", "scene.yaml", "--start", saved["time_s"], "--out", "whole.png", *small)
    ombro("render", "s.h5", "--out", "resumed.png", *small)
    assert (tmp_path / "whole.png").read_bytes() == (tmp_path / "resumed.png").read_bytes()
    early = ombro("render", "s.h5", "--start", 0.1, "--out", "early.png", *small, status=2)
    assert "was saved at 0.2 s" in early.stderr


def test_live_keys_may_change_and_fixed_ones_not(ombro, saved):
    result = ombro.json("run", "s.h5", *CPU, "--set", "rain.rate_mm_h=0", "--seed", saved["seed"])
    assert result["edits"] == [
        {"step": 20, "time_s": 0.2, "kind": "set", "key": "rain.rate_mm_h", "value": "0"}
    ]
    assert result["particles"]["rain"] < saved["particles"]["rain"] / 2
    for setting in ["sim.seed=2", "ground.cell_m=0.2", "drains.grate.capacity_l_s=0"]:
        refusal = ombro("run", "s.h5", "--set", setting, status=2).stderr
        assert f"s.h5: {setting.split('=')[0]} cannot change in a run that has begun" in refusal


def test_models_are_found_after_a_move_and_known_by_content(ombro, tmp_path, saved):
    def resumes(*words):
        return hash_of(ombro, *words, "--duration", 0) == saved["state_hash"]

    (tmp_path / "far/away").mkdir(parents=True)
    (tmp_path / "s.h5").rename(tmp_path / "far/away/s.h5")
    assert resumes("far/away/s.h5")
    (tmp_path / "models").rename(tmp_path / "far/away/models")
    assert resumes("far/away/s.h5")
    (tmp_path / "far/away/models/roof.obj").rename(tmp_path / "far/away/roof.obj")
    assert resumes("far/away/s.h5")

    (tmp_path / "far/away/roof.obj").write_text(ROOF.replace("0.5", "0.51"))
    assert "other triangles" in ombro("run", "far/away/s.h5", *CPU, status=2).stderr
    (tmp_path / "far/away/roof.obj").unlink()
    missing = ombro("run", "far/away/s.h5", status=2).stderr
    assert "models/roof.obj, which is missing" in missing
    assert "set objects.toit, été.model" in missing
    (tmp_path / "other.obj").write_text("# exported again\r\n" + ROOF.replace("\n", "\r\n"))
    assert resumes("far/away/s.h5", "--set", "objects.toit, été.model=other.obj")


def test_ctrl_c_saves_where_the_run_stopped(ombro, tmp_path, saved):
    often = ["--snapshot", "on.h5", "--snapshot-interval", 0.05]
    with ombro.start("run", "s.h5", "--duration", 1e6, *often, *CPU, "--json") as process:
        while not (tmp_path / "on.h5").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate()
    stopped = json.loads(output)
    assert process.returncode == 1
    assert "on.h5: given to `ombro run`, it goes on from" in errors
    assert stopped["steps"] >= saved["steps"] + 5
    assert hash_of(ombro, "on.h5", "--duration", 0) == stopped["state_hash"]
    assert not list(tmp_path.glob(".ombro*"))


@pytest.mark.parametrize("room", [1000, 400_000])
def test_a_full_disk_keeps_the_older_snapshot(ombro, tmp_path, saved, room):
    before = (tmp_path / "s.h5").read_bytes()
    result = ombro(
        *["run", "s.h5", "--duration", 0.01, "--snapshot", "s.h5", "--force", "--json", *CPU],
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "s.h5: the disk is full" in result.stderr
    assert json.loads(result.stdout)["steps"] == saved["steps"] + 1
    assert (tmp_path / "s.h5").read_bytes() == before
    assert not list(tmp_path.glob(".ombro*"))


@pytest.mark.usefixtures("saved")
def test_wrong_files_and_names_are_refused_before_the_run(ombro, tmp_path):
    ombro("run", "s.h5", "--duration", 0, "--trace", "t.vtkhdf", "--fields", "f.vtkhdf", *CPU)
    whole = (tmp_path / "s.h5").read_bytes()
    (tmp_path / "half.h5").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "empty.h5").touch()
    (tmp_path / "new.h5").write_bytes(whole)
    with h5py.File(tmp_path / "new.h5", "r+") as file:
        file[ROOT].attrs["format_version"] = 2
    h5py.File(tmp_path / "other.h5", "w").close()
    for words, cause in [
        (["f.vtkhdf"], "is a file of fields"),
        (["half.h5"], "truncated"),
        (["empty.h5"], "truncated"),
        (["new.h5"], "format version 2, but this Ombro reads up to 1; upgrade"),
        (["other.h5"], "not an Ombro trace"),
        (["scene.yaml", "--snapshot", "./scene.yaml", "--force"], "is also the scene"),
        (["s.h5", "--trace", "s.h5", "--force"], "is also the scene"),
        (["s.h5", "--snapshot", "x", "--fields", "./x"], "is also the fields"),
        (["s.h5", "--snapshot", "nowhere/x.h5"], "check that its folder exists"),
        (["s.h5", "--snapshot-interval", 1], "add --snapshot FILE"),
    ]:
        assert cause in ombro("run", *words, "--duration", 1e6, status=2).stderr


@pytest.mark.usefixtures("saved")
def test_every_column_has_units_and_a_checksum_that_is_read(ombro, tmp_path):
    def check(_, item):
        if isinstance(item, h5py.Dataset) and item.dtype.kind != "S":
            assert item.attrs["units"]
            assert (len(item) == 0) == (item.parent.name.split("/")[-1] in LOG), item.name
            assert item.attrs["checksum"] == checksum(item[()]), item.name

    with h5py.File(tmp_path / "s.h5", "r+") as file:
        file.visititems(check)
        file[ROOT]["cells/depth_at_tick"][3] += 1e-3
    refusal = ombro("run", "s.h5", *CPU, status=2).stderr
    assert "cells/depth_at_tick does not match its checksum" in refusal


@pytest.mark.usefixtures("saved")
def test_a_flipped_bit_is_refused_or_harmless(ombro, tmp_path):
    whole = (tmp_path / "s.h5").read_bytes()
    words = ["--duration", 0.01, "--json", *CPU]
    expected = ombro.json("run", "s.h5", *words)["state_hash"]
    # HDF5 itself leaks a header whose checksum fails.
    env = {**os.environ, "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}
    count = 500 if os.environ.get("OMBRO_SLOW_TESTS") else 8
    for place in np.random.default_rng(1).integers(len(whole), size=count):
        flipped = bytearray(whole)
        flipped[place] ^= 1 << place % 8
        (tmp_path / "flipped.h5").write_bytes(flipped)
        command = ombro.command("run", tmp_path / "flipped.h5", *words)
        result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        if result.returncode == 0:
            assert json.loads(result.stdout)["state_hash"] == expected
        else:
            (line,) = result.stderr.splitlines()
            assert (result.returncode, "damaged" in line) == (2, True), place


def put(value):
    def change(column):
        column[0] = value
        return column

    return change


@pytest.mark.usefixtures("saved")
def test_edits_that_mend_the_checksum_are_refused_too(ombro, tmp_path):
    for name, change, cause in [
        ("particles/position", put(np.nan), "out of range"),
        ("particles/position", put(1e20), "outside the domain"),
        ("particles/volume", put(2**31), "out of range"),
        ("particles/id", put(7 << 61), "of no kind"),
        ("particles/id", lambda column: np.tile(column, 9), "where there is room for 4000"),
        ("particles/weight", lambda column: column[:-1], "rows in place of"),
        ("particles/velocity", lambda column: column[:, :2], "wrong shape"),
        ("particles/velocity", lambda column: column / 2, "does not have the hash"),
        ("air/skipped_holes", put(3999), "more slots"),
        ("ledger/rain_ended", put(0), "other particles"),
        ("cells/water", put(5), "m3 off"),
        ("cells/position", put(9), "not where its scene has"),
        ("glass/cap_buckets", put(1 << 30), "buckets"),
        ("glass_caps/face", put(2), "on no pane"),
        ("glass_flows/chart", put(-(1 << 30)), "on no pane"),
        ("glass_particles/flow", put(499), "in no flow"),
        ("glass_tracks/texel", put(1 << 30), "on no glass"),
        ("ripples/cell", put(1 << 30), "ripple 0"),
    ]:
        shutil.copy(tmp_path / "s.h5", tmp_path / "edited.h5")
        with h5py.File(tmp_path / "edited.h5", "r+") as file:
            values = change(file[ROOT].pop(name)[()])
            file[ROOT].create_dataset(name, data=values).attrs["checksum"] = checksum(values)
        refusal = ombro("run", "edited.h5", *CPU, status=2).stderr
        assert "edited.h5: is a damaged or edited snapshot" in refusal, name
        assert cause in refusal, name


@pytest.mark.usefixtures("saved")
def test_a_machine_that_is_too_small_is_told_so(ombro, tmp_path):
    with open("/proc/meminfo", encoding="ascii") as facts:
        if int(facts.readline().split()[1]) > 90e6:
            pytest.skip("this machine holds the largest pool")
    with h5py.File(tmp_path / "s.h5", "r+") as file:
        for name in ["scene", "first_scene"]:
            text = file[ROOT].pop(name)[()].replace(b"particles: 4000", b"particles: 2e9")
            dataset = file[ROOT].create_dataset(name, data=np.bytes_(text))
            dataset.attrs["checksum"] = checksum(np.frombuffer(text, np.uint8))
    refusal = ombro("run", "s.h5", *CPU, status=1).stderr
    assert "needs 94.0 GB" in refusal
    assert "a larger machine" in refusal
    assert "lower it" not in refusal
