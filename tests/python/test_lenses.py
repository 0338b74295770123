"""Calibration files. tests/sim/camera has their seeded properties."""

from pathlib import Path

import pytest

import ombro

pytestmark = pytest.mark.filterwarnings("ignore::ombro.OmbroWarning")

KITTI = "P0: 700 0 600 0 0 700 170 0 0 0 1 0\nP2: 700 0 600 42 0 700 170 0 0 0 1 0\n"
STEREO = KITTI + "P3: 700 0 600 -336 0 700 170 0 0 0 1 0\nR0_rect: 1 0 0 0 1 0 0 0 1\n"
MATRIX = "K: [500, 0, 320, 0, 500, 240, 0, 0, 1]\n"
BENT = "D: [-0.3, 0.1, 0.01, 0.02]\n"


@pytest.mark.parametrize(
    ("name", "size", "numbers"),
    [
        ("derived_kitti_calib.txt", None, [520.9, 521, 325.1, 249.7, 0, 0, 0, 0, 0]),
        (
            "opencv_left_intrinsics_head.yml",
            (640, 480),
            [
                535.9157,
                535.9157,
                342.2832,
                235.5708,
                -0.266373,
                -0.0385889,
                0.00178319,
                -2.81221e-4,
                0.238392,
            ],
        ),
        (
            "ros_camera_info.yaml",
            (640, 480),
            [1168.68, 1169.01, 295.015, 252.247, -1.04482, 1.59252, -0.0196308, 0.0287906, 0],
        ),
    ],
)
def test_the_public_files_load_and_a_scene_keeps_their_numbers(public_data, name, size, numbers):
    path = public_data / "inputs/calibration" / name
    lens = ombro.Lens.load(path)
    assert lens.size == size
    assert [*lens.focal_px, *lens.center_px, *lens.distortion[:5]] == pytest.approx(numbers, 1e-5)
    with make([{"name": "a", "calibration": path, "size_px": [640, 480]}]) as world:
        world.scene.save("saved.yaml")
    assert name not in Path("saved.yaml").read_text()
    with ombro.World("saved.yaml") as world:
        assert world.view().lens == ombro.Lens(**vars(lens) | {"size": (640, 480)})


def load(text):
    Path("lens.yaml").write_text(text)
    return ombro.Lens.load("lens.yaml")


@pytest.mark.parametrize("name", ["dist_coefs", "distortion_vector", "distortion_params"])
def test_distortion_is_found_under_its_usual_names(name):
    lens = load(MATRIX + BENT.replace("D", name))
    assert list(lens.distortion[:4]) == [-0.3, 0.1, 0.01, 0.02]


@pytest.mark.parametrize(
    "line",
    [
        "distortion_type: fisheye",
        "camera_model: OPENCV_FISHEYE",
        "model_type: KANNALA_BRANDT",
        "fisheye: true",
    ],
)
def test_a_fisheye_is_known_however_it_is_declared(line):
    assert load(MATRIX + BENT + line) == load(MATRIX + BENT + "distortion_model: equidistant")


def test_keys_that_do_not_bend_this_lens_are_left_alone():
    assert load(MATRIX + BENT + "model: D435\nfisheye: false") == load(MATRIX + BENT)
    others = f"k1: 0\nfocus_distance: 3\nundistorted: 1\nright:\n  {BENT}"
    assert load(MATRIX + others) == load(MATRIX)
    assert load(MATRIX + "corner_dist: 0.1\nD: {rows: 1, cols: 5, data: []}") == load(MATRIX)


def make(cameras):
    return ombro.World(
        {"rain": {"rate_mm_h": 0}, "sim": {"max_particles": 1000}, "cameras": cameras}
    )


def test_kittis_matrices_place_their_cameras_in_the_rig():
    Path("calib.txt").write_text(STEREO)
    place = {"position_m": [0, 1, 0], "look_at_m": [0, 1, -1]}
    cameras = [
        {"name": "left", "calibration": "calib.txt", **place},
        {"name": "right", "calibration": "calib.txt", "calibration_entry": "P3", "mount": "left"},
    ]
    with make(cameras) as world:
        assert world.view("left").position_m == pytest.approx((-0.06, 1, 0))
        assert world.view("right").position_m == pytest.approx((0.48, 1, 0))
        assert any("1201 x 341" in note for note in world.notes)
    assert ombro.Lens.load("calib.txt", "P3").offset_m == pytest.approx((0.48, 0, 0))


def test_a_given_size_scales_a_calibration_or_must_suit_it():
    Path("sized.yaml").write_text("K: [80, 0, 39.5, 0, 80, 9.5, 0, 0, 1]\nwidth: 80\nheight: 40")
    Path("calib.txt").write_text(STEREO)
    with make([{"calibration": "sized.yaml", "size_px": [40, 20]}]) as world:
        lens = world.view().lens
        assert (lens.size, lens.focal_px, lens.center_px) == ((40, 20), (40, 40), (19.5, 4.5))
    for name, complaint in {"sized.yaml": "another shape", "calib.txt": "far from the"}.items():
        with pytest.raises(ombro.InputError, match=complaint):
            make([{"calibration": name, "size_px": [40, 40]}])


def test_a_place_that_a_mount_overrides_is_noted():
    for own, count in [({}, 0), ({"position_m": [5, 5, 5]}, 1), ({"roll_deg": 5}, 1)]:
        with make([{"name": "left"}, {"mount": "left", "offset_m": [1, 0, 0], **own}]) as world:
            assert sum("has a mount" in note for note in world.notes) == count
            with ombro.World(world.scene) as again:
                assert count or not any("has a mount" in note for note in again.notes)


def test_a_camera_of_a_list_is_found_by_its_name():
    cameras = [
        f"{{name: {name}, K: [{focal}, 0, 4, 0, {focal}, 3, 0, 0, 1], width: {width}, height: 6}}"
        for name, focal, width in [("upright", 10, 7), ("right", 20, 8)]
    ]
    Path("rig.yaml").write_text(f"cameras: [{', '.join(cameras)}]")
    lenses = [ombro.Lens.load("rig.yaml", entry) for entry in (None, "right")]
    assert [(lens.focal_px[0], lens.size[0]) for lens in lenses] == [(10, 7), (20, 8)]


@pytest.mark.parametrize(
    ("text", "entry", "complaint"),
    [
        ("", None, "holds no camera matrix"),
        (KITTI, "P7", "no entry 'P7'; name one of: P0, P2"),
        (KITTI.replace(" 42 ", " 4x2 "), None, r":2: P2 has '4x2', which is no number"),
        (MATRIX + "format: ombro-set\nformat_version: 2", None, "reads up to 1; upgrade"),
        ("K: [1, 2, 3]", None, "has 3 numbers"),
        ("K: [0, 0, 0, 0, 0, 0, 0, 0, 0]", None, "calibrate it"),
        ("K: [500, 0, 0, 0, 500, 0, 320, 240, 1]", None, "by rows"),
        (MATRIX + "D: [1, 2, 3]", None, "give 4, 5 or 8"),
        (MATRIX + "D: [0, 0, 0, 0, 0, 0, 0, 0, 0.1, 0, 0, 0]", None, "as its number 9"),
        (MATRIX + "D: [0, 0, 0, 0]\ndistortion_model: fov", None, "is 'fov'"),
        (MATRIX + "k1: -0.3\nk2: 0.1", None, "k1 looks like distortion"),
        (MATRIX + "distortion: {k1: -0.3, k2: 0.1}", None, "distortion.k1 looks like distortion"),
        (MATRIX + "RadialDistortion: [-0.3, 0.1]", None, "looks like distortion"),
        (f"lens:\n  {MATRIX}{BENT}", None, "D looks like distortion"),
        ((MATRIX + BENT).replace(":", "_left:"), "K_left", "D_left looks like distortion"),
        (MATRIX + BENT + "xi: 1.2", None, "omnidirectional"),
        (MATRIX + BENT + "distortion_type: division", None, "is 'division'"),
        (MATRIX + "image_size: [480, 640]", None, "width first"),
        (MATRIX + "width: 0\nheight: 9", None, "whole number of pixels"),
        ("[" * 100000, None, "nested more than 16 deep|cannot be read"),
        ("<opencv_storage><K><data>1 2", None, "ends before"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_cause(text, entry, complaint):
    Path("lens.txt").write_text(text)
    with pytest.raises(ombro.InputError, match=f"lens.txt.*({complaint})"):
        ombro.Lens.load("lens.txt", entry)
