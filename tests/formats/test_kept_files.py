"""The program opens the files of every earlier release. README.md has what that promises."""

import json
import re
import subprocess

import h5py
import numpy as np
import pytest
from formats import kept
from formats.kept import assert_holds, columns_of
from PIL import Image


@pytest.fixture(params=kept.RELEASES)
def values(request, ombro):
    return kept.unpack(request.param, ombro.folder)


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def without_later_keys(scene):
    """As if a key with a default, and one that is derived, had come after it was written."""
    older, count = re.subn(r"^  (gust_period_s|ground_m): .*\n", "", scene, flags=re.MULTILINE)
    assert count == 2
    return older


def test_inspect_tells_the_same(ombro, values):
    for path, facts in values["facts"].items():
        assert_holds(ombro.json("inspect", path), facts, place=path)


def test_scenes_run(ombro, values):
    for path in values["scenes"]:
        water = ombro.json("run", path)["water_m3"]
        assert water["imbalance"] == 0 < water["entered"], path


def test_traces_export_the_same_tables(ombro, values):
    for path, trace in values["traces"].items():
        assert_holds(kept.exported(ombro, path, trace["exported"]), trace["exported"], place=path)
    tables = values["traces"]["yard.vtkhdf"]["exported"]
    ombro("export", "yard.vtkhdf", "--out", "again.vtkhdf")
    assert_holds(kept.exported(ombro, "again.vtkhdf", tables), tables)


def test_traces_replay_to_their_end_with_their_edits(ombro, values):
    for path in values["traces"]:
        # With a file to write, a replay goes on past a hash that differs.
        command = ombro.command("run", path, "--json", "--snapshot", "end.h5", "--force")
        result = subprocess.run(command, cwd=ombro.folder, capture_output=True, check=False)
        assert result.stdout, result.stderr
        report, facts = json.loads(result.stdout), values["facts"][path]
        assert result.returncode == (report["replay"]["difference_s"] is not None), result.stderr
        assert report["time_s"] == pytest.approx(facts["end_s"])
        assert (len(report["edits"]), report["water_m3"]["imbalance"]) == (facts["edits"], 0)


def test_snapshots_resume_with_the_same_water(ombro, values):
    for path, snapshot in values["snapshots"].items():
        kept.as_of_another_release(ombro.folder / path)
        assert_holds(ombro.json("run", path, "--duration", 0), snapshot["report"], 1e-9, path)
        later = ombro.json("run", path)
        assert later["steps"] == 2 * snapshot["report"]["steps"]
        assert later["water_m3"]["imbalance"] == 0


@pytest.mark.long
def test_a_set_is_finished(ombro, values):
    folder, manifest = ombro.folder / "set/main", ombro.folder / "set/manifest.json"
    edit_json(manifest, scene=without_later_keys(json.loads(manifest.read_text())["scene"]))
    depth, first = folder / "depth/000001.png", (folder / "rainy/000000.png").read_bytes()
    with Image.open(depth) as picture:
        before = np.asarray(picture, float)
    depth.unlink()
    result = ombro.json("render", "set")
    assert (result["files_written"], result["files_kept"]) == (1, 3)
    assert (folder / "rainy/000000.png").read_bytes() == first
    with Image.open(depth) as picture:
        assert np.mean(abs(np.asarray(picture) - before) <= 1) > 0.95 > np.mean(before == 0)
    assert "another set" in ombro("render", "set", "--set=wind.gust_period_s=9", status=2).stderr


def test_a_sets_manifest_and_poses_make_a_camera(ombro, values):
    camera = {"name": "c", "calibration": "set/manifest.json", "path": "set/main/poses.csv"}
    (ombro.folder / "camera.json").write_text(
        json.dumps({"base": "storm.yaml", "cameras": [camera]})
    )
    ombro("run", "camera.json", "--duration", 0, "--save-scene", "camera.yaml")
    scene = (ombro.folder / "camera.yaml").read_text()
    assert "size_px: [32, 24]" in scene
    assert "position_m: [0, 0.5, 0.6]" in scene


@pytest.mark.long
def test_augmented_photos_are_finished(ombro, values):
    scene, second = ombro.folder / "rainy/augmented.yaml", ombro.folder / "rainy/second.png"
    scene.write_text(without_later_keys(scene.read_text()))
    first = (ombro.folder / "rainy/first.png").stat().st_mtime_ns
    second.unlink()
    ombro(*kept.AUGMENT, "--scene", scene, "--resume")
    assert second.exists()
    assert (ombro.folder / "rainy/first.png").stat().st_mtime_ns == first


def test_a_sweep_is_made_again_and_its_runs_are_read(ombro, values):
    def table(folder):
        return columns_of((ombro.folder / folder / "results.csv").read_text())

    before = table("sweep")
    ombro("sweep", "sweep", "--out", "again", "--backend", "cpu")
    assert set(table("again")) >= set(before)
    same = ["run", "rain.rate_mm_h", "objects.roof.model", "seed", "status", "steps"]
    assert_holds(table("again"), {name: before[name] for name in same})
    # Only its own release may add to a sweep, which here the new manifest stands for.
    (ombro.folder / "again/manifest.json").replace(ombro.folder / "sweep/manifest.json")
    assert ombro.json("sweep", "sweep", "--backend", "cpu")["done_before"] == 2
    assert_holds(table("sweep"), before)


def test_a_benchmark_is_compared(ombro, values):
    [old] = json.loads((ombro.folder / "bench.json").read_text())["cases"]
    [case] = ombro.json(*kept.BENCH, "--compare", "bench.json")["cases"]
    assert_holds(case["changes"][0], {"name": "step", "old_s": old["step"]["median_s"]})


def raise_version(path):
    if h5py.is_hdf5(path):
        with h5py.File(path, "r+") as file:
            [group] = [group for group in file.values() if "format_version" in group.attrs]
            group.attrs.modify("format_version", group.attrs["format_version"] + 1)
    else:
        pattern = r'(version"?: )(\d+)\b'
        later = re.sub(pattern, lambda it: f"{it[1]}{int(it[2]) + 1}", path.read_text(), count=1)
        path.write_text(later)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("yard.saved.yaml", ["run", "yard.saved.yaml"]),
        ("yard.vtkhdf", ["export", "yard.vtkhdf", "--out=-"]),
        ("yard.h5", ["run", "yard.h5"]),
        ("fields.vtkhdf", ["inspect", "fields.vtkhdf"]),
        ("set/manifest.json", ["render", "set"]),
        ("sweep/manifest.json", ["sweep", "sweep"]),
        ("sweep/runs/*/run.json", ["sweep", "sweep", "--backend=cpu"]),
        ("bench.json", [*kept.BENCH, "--compare=bench.json"]),
    ],
)
def test_the_version_after_the_last_that_is_kept_is_refused(ombro, name, words):
    """If one is taken, its format has moved on, and make.py must make files of that version."""
    kept.unpack(kept.RELEASES[-1], ombro.folder)
    edit_json(
        ombro.folder / "sweep/manifest.json", ombro_version=ombro("--version").stdout.split()[1]
    )
    path = next(ombro.folder.glob(name))
    raise_version(path)
    later, message = path.read_bytes(), ombro(*words, status=2).stderr
    assert re.search(rf"{path.name}.* version .*upgrade Ombro", message), message
    assert path.read_bytes() == later
