"""Sets of a snapshot or a trace, whose cameras may take other ways."""

import pandas as pd
import pytest
from image_files import files_in

pytestmark = pytest.mark.long

SCENE = """
rain: {rate_mm_h: 50}
sim: {max_particles: 20000, duration_s: 0.2}
ground: {cell_m: 0.25}
wakes: {enabled: false}
render: {quality: plain}
domain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}
cameras: [{name: eye, position_m: [0, 0.5, 4], look_at_m: [0, 0.5, 0], size_px: [64, 36]}]
objects: [{name: crate, shape: box, size_m: [0.5, 0.5, 0.5], position_m: [0, 0.25, 0]}]
"""
FILES = {
    "yard.yaml": SCENE,
    "left.txt": "0 0 0.5 4 1 0 0 0\n0.5 -0.5 0.5 4 1 0 0 0\n1 -1 0.5 4 1 0 0 0\n",
    "right.txt": "0 0 0.5 4 1 0 0 0\n1 2 0.5 4 1 0 0 0\n",
}
SHOTS = ["--start=0.2", "--frames=2", "--fps=10", "--labels=depth"]
SAVED = ["run.h5", "run.vtkhdf"]


@pytest.fixture
def yard(ombro):
    for name, text in FILES.items():
        (ombro.folder / name).write_text(text)
    return ombro


def path(name):
    return [f"--set=cameras.eye.path={name}", "--set=cameras.eye.path_up_axis=y"]


def save(yard, *words):
    yard("run", "yard.yaml", *words, "--snapshot=run.h5", "--trace=run.vtkhdf")


def places(folder):
    return pd.read_csv(folder / "eye/poses.csv")["tx"].tolist()


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("before", [[], path("left.txt")])
def test_a_saved_run_takes_a_new_path_and_its_set_repeats(yard, saved, before):
    save(yard, *before)
    yard("render", saved, *path("right.txt"), *SHOTS, "--out=set")
    assert places(yard.folder / "set") == pytest.approx([0.4, 0.6])
    whole = files_in(yard.folder / "set")
    (yard.folder / "set/eye/depth/000001.exr").unlink()
    assert yard.json("render", "set")["files_written"] == 1
    yard("render", "set/manifest.json", "--out=again")
    assert files_in(yard.folder / "set") == whole == files_in(yard.folder / "again")


@pytest.mark.parametrize("saved", SAVED)
def test_a_camera_gains_keyframes_but_an_object_does_not(yard, saved):
    save(yard)
    stops = ["a.time_s=0", "a.position_m=0,0.5,4", "b.time_s=1", "b.position_m=-3,0.5,4"]
    words = [f"--set=keyframes.{each}" for each in stops]
    yard("render", saved, *words, *SHOTS, "--out=set")
    assert places(yard.folder / "set") == pytest.approx([-0.6, -0.9])
    refused = yard("run", saved, *words, "--set=keyframes.b.object=crate", status=2)
    assert "keyframes.b cannot be added" in refused.stderr
    both = yard("run", saved, *words, *path("right.txt"), status=2)
    assert "as well as keyframes" in both.stderr


@pytest.mark.parametrize("change", ["time_s=2", "object=null"])
def test_the_keyframes_of_an_object_stay(yard, change):
    stop = ["object=crate", "time_s=1", "position_m=0.3,0.25,0"]
    save(yard, *(f"--set=keyframes.a.{each}" for each in stop))
    for saved in SAVED:
        refused = yard("run", saved, f"--set=keyframes.a.{change}", status=2)
        assert f"keyframes.a.{change.split('=')[0]} cannot change" in refused.stderr
