"""`ombro render --labels`: sets, their files, and how they resume."""

import json
import shutil
import signal
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from image_files import files_in, read_exr, read_wide_png
from optics import pixel_grid, project
from PIL import Image

pytestmark = pytest.mark.long

SCENE = """
rain: {rate_mm_h: 120}
wind: {velocity_m_s: [0, 0, 6]}
sim: {max_particles: 60000, spin_up_s: 20}
domain: {min_m: [-1, 0, -1], max_m: [1, 2, 1.2]}
sky: {luminance_cd_m2: [200, 200, 200]}
render: {start_s: 0.3, max_streaks: 30000}
lights: [{type: sun, illuminance_lx: 0}]
objects:
  - {name: road, shape: plane, material: asphalt}
  - {name: sign, model: sign.obj}
cameras:
  - {name: left, calibration: lens.yaml, path: poses.txt, path_up_axis: y}
  - {name: ../right, mount: left, offset_m: [0.3, 0, 0], size_px: [96, 64]}
panes: [{name: cover, camera: ../right, distance_m: 0.06}]
"""
FILES = {
    "drive.yaml": SCENE,
    "sign.obj": "v -1 0 -6\nv 1 0 -6\nv 1 2 -6\nv -1 2 -6\nf 1 2 3 4\n",
    "lens.yaml": "width: 96\nheight: 64\nK: [80, 0, 50, 0, 80, 30, 0, 0, 1]\n",
    "poses.txt": "100 0 1 1 1 0 0 0\n101 0.5 1 -3 1 0 0 0\n",
}
LABELS = "all,rainy.exr,no_streaks.exr,depth.png,flow.png,object.exr,glass_drop.exr"
FRAMES = 6
VIDEO = ",rainy.mkv" if shutil.which("ffmpeg") else ""
COMMAND = ["render", "drive.yaml", "--frames", FRAMES, "--fps", 20, "--labels", LABELS + VIDEO]


@pytest.fixture(scope="module")
def home(module_ombro):
    """A folder with the scene, and its unbroken set in `whole`."""
    ombro = module_ombro
    for name, text in FILES.items():
        (ombro.folder / name).write_text(text)
    ombro(*COMMAND, "--out", "whole")
    return ombro


def test_the_files_are_true_to_each_other_and_to_the_manifest(home):
    folder = home.folder / "whole/left"
    manifest = json.loads((folder.parent / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["objects"]) == (1, [None, "road", "sign"])
    assert [camera["folder"] for camera in manifest["cameras"]] == ["left", "%2E%2E%2Fright"]
    assert manifest["cameras"][0]["camera_matrix"] == [[80, 0, 50], [0, 80, 30], [0, 0, 1]]

    def exr(label, names):
        return read_exr(folder / label / "000002.exr", *names.split())

    def png(label):
        return np.asarray(Image.open(folder / label / "000002.png"))

    rain, haze = exr("rain", "R G B A"), exr("haze", "R G B A")
    hazy = exr("no_streaks", "R G B") * haze[..., 3:] + haze[..., :3]
    assert hazy * (1 - rain[..., 3:]) + rain[..., :3] == pytest.approx(exr("rainy", "R G B"), 0.002)

    poses = pd.read_csv(folder / "poses.csv")
    assert poses.loc[2, ["time_s", "tx", "ty", "tz"]].tolist() == pytest.approx([0.4, 0.2, 1, -0.6])
    assert poses.loc[2, ["qx", "qy", "qz", "qw"]].abs().tolist() == pytest.approx([1, 0, 0, 0])
    depth, ids, flow = exr("depth", "Y"), exr("object", "Y"), exr("flow", "R G")
    assert np.array_equal(png("object"), ids)
    assert depth[ids == 2] == pytest.approx(5.4, abs=1e-3)
    near = depth < 255
    assert png("depth")[near] / 256 == pytest.approx(depth[near], abs=1 / 511)
    assert not png("depth")[depth > 256].any()
    lens = SimpleNamespace(focal_px=(80, 80), center_px=(50, 30), distortion=(), model="brown")
    pixels = pixel_grid((96, 64))
    points = (
        np.dstack([(pixels - lens.center_px) / 80, np.ones((64, 96))])[near] * depth[near, None]
    )
    assert flow[near] == pytest.approx(
        project(points - [0.025, 0, 0.2], lens) - pixels[near], abs=0.1
    )
    kitti = read_wide_png(folder / "flow/000002.png")
    assert kitti[..., 2].all()
    assert (kitti[..., :2] - 32768.0) / 64 == pytest.approx(flow, abs=1 / 127)

    drops = pd.read_csv(folder / "drops/000002.csv")
    seen = (drops[[f"position_{axis}_m" for axis in "xyz"]].to_numpy() - [0.2, 1, -0.6]) * [
        1,
        -1,
        -1,
    ]
    ends = drops[["end_x_px", "end_y_px"]].to_numpy()
    inside = ((ends > 0) & (ends < [95, 63])).all(1) & (seen[:, 2] > 0.06)
    assert inside.sum() > 10
    assert drops["id"].is_monotonic_increasing
    assert project(seen[inside], lens) == pytest.approx(ends[inside], abs=0.05)

    # Wet asphalt is darker, and rain veils the far sky.
    assert png("dry")[-5:].mean() > png("no_streaks")[-5:].mean() + 5
    assert np.abs(png("dry")[:10].astype(int) - png("no_streaks")[:10]).max() <= 1
    assert np.abs(png("rainy")[:10].astype(int) - png("no_streaks")[:10]).mean() > 3


def test_the_drops_on_a_cover_glass_keep_their_ids(home):
    folder = home.folder / "whole/%2E%2E%2Fright"
    first, last = (read_exr(folder / f"glass_drop/00000{n}.exr", "Y") for n in (4, 5))
    assert len(set(first.flat) & set(last.flat)) > 3
    colors = np.asarray(Image.open(folder / "glass_drop/000005.png"))
    assert np.array_equal(colors @ [1, 1 << 8, 1 << 16], last & 0xFFFFFF)
    cover = np.asarray(Image.open(folder / "glass_cover/000005.png")) / 65535
    assert cover[last > 0].mean() > 0.7 > 0.2 > cover[last == 0].mean()


@pytest.mark.skipif(not VIDEO, reason="ffmpeg is not installed")
def test_a_video_has_the_frames(home):
    decode = ["ffmpeg", "-i", "whole/left/rainy.mkv", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    raw = subprocess.run(decode, cwd=home.folder, capture_output=True, check=True).stdout
    frames = np.frombuffer(raw, np.uint8).reshape(FRAMES, 64, 96, 3)
    picture = np.asarray(Image.open(home.folder / "whole/left/rainy/000005.png"))
    assert np.abs(frames[-1].astype(int) - picture).mean() < 3


def test_a_set_killed_halfway_and_resumed_is_the_unbroken_one(home):
    folder = home.folder / "killed"
    with home.start(*COMMAND, "--out", "killed") as process:
        while not (folder / "left/rainy/000002.png").exists():
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGSTOP)
        assert "another run" in home(*COMMAND, "--out", "killed", status=2).stderr
        process.kill()
    whole = files_in(home.folder / "whole")
    assert files_in(folder).keys() != whole.keys()
    (folder / "left/depth/.ombro-1-0.part").write_text("half a file")
    result = home.json(*COMMAND, "--out", "killed")
    assert min(result["files_kept"], result["files_written"]) > 10
    assert files_in(folder) == whole


@pytest.mark.slow
def test_the_manifest_alone_makes_the_set_again(home, ombro):
    shutil.copy(home.folder / "whole/manifest.json", ombro.folder)
    for name in ("drive.yaml", "lens.yaml", "poses.txt"):
        (home.folder / name).unlink()
    try:
        ombro("render", "manifest.json", "--out", "again")
        assert files_in(ombro.folder / "again") == files_in(home.folder / "whole")
        (ombro.folder / "again/left/flow/000001.exr").unlink()
        assert ombro.json("render", "again")["files_written"] == 1
        assert files_in(ombro.folder / "again") == files_in(home.folder / "whole")
        (home.folder / "sign.obj").write_text(FILES["sign.obj"].replace("2", "3", 1))
        assert "sign.obj: has changed" in ombro("render", "again", status=2).stderr
    finally:
        for name, text in FILES.items():
            (home.folder / name).write_text(text)


def test_a_models_materials_and_textures_must_stay_as_they_were(ombro):
    square = "v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n"
    (ombro.folder / "sign.obj").write_text("mtllib sign.mtl\nusemtl face\n" + square)
    library, texture = ombro.folder / "sign.mtl", ombro.folder / "maps/face.png"
    library.write_text("newmtl face\nmap_Kd maps/face.png\nnewmtl back\nmap_Kd lost.png\n")
    texture.parent.mkdir()
    Image.new("RGB", (2, 2), "red").save(texture)
    listed = {
        (Path(row["path"]).name, row["is_texture"])
        for row in ombro.json("inspect", "sign.obj")["model_parts"]
    }
    assert listed >= {("sign.mtl", False), ("face.png", True)}

    words = ["render", "sign.obj", "--labels=depth", "--size=32x32", "--start=0", "--out=set"]
    words += ["--set=rain.rate_mm_h=0"]
    ombro(*words)
    [model] = json.loads((ombro.folder / "set/manifest.json").read_text())["files"].values()
    sizes = {name: part["bytes"] for name, part in model["parts"].items()}
    assert sizes == {"sign.mtl": library.stat().st_size, "maps/face.png": texture.stat().st_size}
    made = files_in(ombro.folder / "set")
    for path in (library, texture):
        data = path.read_bytes()
        path.write_bytes(data + b"\n")
        assert f"{path.name}: has changed" in ombro("render", "set", status=2).stderr
        assert '"files" is different' in ombro(*words, status=2).stderr
        path.unlink()
        assert f"{path.name}: has gone" in ombro("render", "set", status=2).stderr
        path.write_bytes(data)
    assert ombro.json("render", "set")["files_written"] == 0
    assert files_in(ombro.folder / "set") == made


def test_another_set_is_replaced_only_by_force(home):
    small = ["render", "drive.yaml", "--labels=depth", "--camera=left", "--out=small"]
    home(*small, "--frames=2", "--labels=depth,object")
    (home.folder / "small/left/object/notes.txt").write_text("mine")
    before = files_in(home.folder / "small")
    other = home(*small, "--frames=2", "--labels=depth,object", "--seed=2", status=2)
    assert '"scene" is different' in other.stderr
    assert files_in(home.folder / "small") == before
    home(*small, "--start=0.5", "--force")
    after = files_in(home.folder / "small")
    assert after["left/depth/000000.exr"] != before["left/depth/000000.exr"]
    assert sorted(name for name in after if name.count("/") == 2) == [
        "left/depth/000000.exr",
        "left/object/notes.txt",
    ]
    (home.folder / "small/manifest.json").unlink()
    assert "already exists" in home(*small, status=2).stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--labels=deph"], "no label 'deph'; give all, or some of: rainy"),
        (["--labels=rain.png"], "rain cannot be 'png'; choose from: exr"),
        (["--format=tiff"], "choose one of: png"),
        (["--labels=depth", "--out=a.png"], "a set is a folder"),
        (["--labels=depth", "--camera=left,none"], "no camera 'none'"),
        (["--labels=depth", "--size=64x64"], "camera 'left': the calibration is for 96 x 64"),
        (["--depth-scale=5"], "ask for that with --labels"),
        (["--depth-scale=5", "--labels=depth"], "ask for depth.png"),
        (["--format=mp4", "--labels=depth,flow"], "none of these labels can be mp4"),
    ],
)
def test_a_bad_option_is_refused(home, words, complaint):
    assert complaint in home("render", "drive.yaml", "--out=bad", *words, status=2).stderr


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format_version": 2}, "reads up to 1; upgrade"),
        ({"fps": "fast"}, '"fps" must be a number'),
        ({"labels": [3]}, "no label"),
        ({"cameras": []}, "lacks its labels, cameras or scene"),
        ({"scene": "rain: {rat: 1}"}, "unknown key"),
    ],
)
def test_a_bad_manifest_is_refused(home, ombro, change, complaint):
    manifest = json.loads((home.folder / "whole/manifest.json").read_text())
    (ombro.folder / "manifest.json").write_text(json.dumps(manifest | change))
    assert complaint in ombro("render", "manifest.json", status=2).stderr


def test_force_spares_a_manifest_of_another_format(home):
    manifest = home.folder / "study/manifest.json"
    manifest.parent.mkdir()
    manifest.write_text(text := '{"format": "ombro-sweep", "format_version": 1}')
    home("render", "drive.yaml", "--labels=depth", "--out=study", "--force", status=2)
    assert manifest.read_text() == text
