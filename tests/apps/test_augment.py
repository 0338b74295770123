"""`ombro augment`. tests/python/test_augmenter.py has the physics."""

import csv
import io
import random

import numpy as np
import OpenEXR
import pytest
from image_files import files_in, read_exr, write_exr
from PIL import Image, ImageOps

SMALL = ["--set=render.max_streaks=20000"]
RECORDS = ["augmented.csv", "augmented.yaml"]
SCALE = "--depth-scale=256"
SIZE = (53, 37)
LENS = "P2: 90 0 26 0 0 90 18 0 0 0 1 0\n"
NOISE = np.random.default_rng(3).integers(0, 256, (*SIZE[::-1], 4), np.uint8)
DEPTH_M = np.linspace(1, 40, SIZE[0] * SIZE[1]).reshape(SIZE[::-1]).round().astype(np.float32)


@pytest.fixture
def folder(ombro):
    Image.fromarray(NOISE[..., :3]).save(ombro.folder / "photo.png")
    Image.fromarray((256 * DEPTH_M).astype(np.uint16)).save(ombro.folder / "depth.png")
    (ombro.folder / "lens.txt").write_text(LENS)
    return ombro.folder


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image)


def run_list(ombro, rows, *words, status=0, out="out"):
    (ombro.folder / "list.csv").write_text("\n".join(rows) + "\n")
    command = ["augment", "list.csv", "--calibration=lens.txt", SCALE, f"--out={out}", *SMALL]
    return ombro(*command, *words, status=status)


@pytest.mark.long
def test_the_public_photo_gets_rain_with_either_depth_encoding(ombro, public_data):
    inputs, photo = public_data / "inputs", public_data / "inputs/depth/tum_rgb.png"
    rows = [["image", "depth", "depth_scale", "calibration", "rate", "seed", "out"]]
    tum, kitti = ("tum_depth_scale5000.png", 5000), ("derived_kitti_scale256.png", 256)
    lenses = sorted((inputs / "calibration").iterdir())
    shots = [
        (tum, 0, 0),
        (tum, 0, 5),
        (tum, 0, 50),
        (tum, 0, 200),
        (kitti, 0, 50),
        (tum, 1, 50),
        (tum, 2, 0),
    ]
    for number, ((depth, scale), lens, rate) in enumerate(shots):
        rows.append(
            [photo, inputs / "depth" / depth, scale, lenses[lens], rate, 1, f"{number}.png"]
        )
    with (ombro.folder / "list.csv").open("w") as file:
        csv.writer(file).writerows(rows)
    ombro("augment", "list.csv", "--out=out", "--lens-wet=0", "--set=render.max_streaks=200000")
    rainy = [pixels(ombro.folder / f"out/{number}.png").astype(int) for number in range(len(shots))]
    changes = [np.abs(each - pixels(photo)).mean() for each in rainy]
    assert changes[0] == changes[6] == 0
    assert 0 < 2 * changes[1] < changes[2] < changes[3] / 1.5
    assert np.abs(rainy[4] - rainy[2]).mean() < 0.02 * changes[2]
    assert changes[5] == pytest.approx(changes[2], rel=0.3)


def test_photos_of_every_kind_come_back_unchanged_without_rain(ombro, folder):
    rgb = Image.fromarray(NOISE[..., :3])
    kinds = {
        "grey.png": Image.fromarray(NOISE[..., 0]),
        "grey_alpha.png": Image.fromarray(NOISE[..., :2]),
        "rgba.png": Image.fromarray(NOISE),
        "wide.png": Image.fromarray(NOISE[..., :2].copy().view(np.uint16)[..., 0]),
        "palette.png": rgb.quantize(),
    }
    for name, image in kinds.items():
        image.save(folder / name)
    light = NOISE.astype(np.float16) / 50
    write_exr(folder / "light.exr", R=light[..., 0], G=light[..., 1], B=light[..., 2])
    smooth, turns = rgb.resize((5, 4)).resize(SIZE, Image.BICUBIC), range(1, 9)
    for turn in turns:
        exif = Image.Exif()
        exif[0x112] = turn
        stored = smooth.transpose(Image.TRANSPOSE) if turn > 4 else smooth
        stored.save(folder / f"turn{turn}.jpg", exif=exif, quality=98, subsampling=0)
    names = [*kinds, "light.exr", *(f"turn{turn}.jpg" for turn in turns)]
    run_list(ombro, ["image,depth", *(f"{name},depth.png" for name in names)], "--rate=0")
    for name, image in kinds.items():
        expected = image.convert("RGB") if image.mode == "P" else image
        assert np.array_equal(pixels(folder / "out" / name), expected)
    assert np.array_equal(read_exr(folder / "out/light.exr", "R", "G", "B"), light[..., :3])
    for turn in turns:
        with Image.open(folder / f"turn{turn}.jpg") as image:
            upright = np.asarray(ImageOps.exif_transpose(image), int)
        assert np.abs(pixels(folder / f"out/turn{turn}.png") - upright).max() <= 3


def test_a_depth_map_gives_the_same_rain_however_it_is_stored(ombro, folder):
    tiles = OpenEXR.TileDescription()
    tiles.xSize = tiles.ySize = 16
    write_exr(folder / "z.exr", Z=DEPTH_M, R=0 * DEPTH_M, G=0 * DEPTH_M, B=0 * DEPTH_M)
    write_exr(folder / "half.exr", **dict.fromkeys("RGB", DEPTH_M.astype(np.float16)))
    write_exr(
        folder / "layer.exr", {"compression": OpenEXR.PIZ_COMPRESSION}, **{"View.Depth.Z": DEPTH_M}
    )
    write_exr(folder / "tiled.exr", {"type": OpenEXR.tiledimage, "tiles": tiles}, Y=DEPTH_M)
    write_exr(folder / "dwa.exr", {"compression": OpenEXR.DWAA_COMPRESSION}, Z=DEPTH_M)
    colors = OpenEXR.Part({}, dict.fromkeys("RGB", 0 * DEPTH_M), "colors")
    with OpenEXR.File([colors, OpenEXR.Part({}, {"Z": DEPTH_M}, "depth")]) as parts:
        parts.write(str(folder / "parts.exr"))
    names = ["z.exr", "half.exr", "layer.exr", "tiled.exr", "dwa.exr", "parts.exr"]
    rows = ["image,depth,seed,out", *(f"photo.png,{name},1,{name}.png" for name in names)]
    said = run_list(ombro, rows, "--labels=depth").stderr
    assert said.count("is read as metres; the depth scale of 256 holds only for PNGs") == 1
    one = ["augment", "photo.png", "--depth=depth.png", SCALE, "--calibration=lens.txt", *SMALL]
    assert "as metres" not in ombro(*one, "--out=one.png", "--labels=all").stderr
    assert (pixels(folder / "one.png") != NOISE[..., :3]).mean() > 0.5
    assert read_exr(folder / "one.haze.exr", *"RGBA")[..., 3].max() < 1
    for name in names:
        assert np.array_equal(read_exr(folder / f"out/{name}.depth.exr", "Y"), DEPTH_M)
        assert np.array_equal(pixels(folder / f"out/{name}.png"), pixels(folder / "one.png"))
    ombro(*one, "--out=one.jpg")
    assert np.abs(pixels(folder / "one.jpg") - pixels(folder / "one.png").astype(int)).mean() < 8


def test_bad_rows_are_reported_and_the_rest_go_on(ombro, folder):
    Image.fromarray(np.ones((9, 9), np.uint16)).save(folder / "small.png")
    (folder / "cut.png").write_bytes((folder / "photo.png").read_bytes()[:-99])
    (folder / "=1+1.png").write_bytes((folder / "photo.png").read_bytes())
    bad = {
        "photo.png,small.png": "small.png: is 9 x 9 pixels, but the photo photo.png is 53 x 37",
        "absent.png,depth.png": "absent.png",
        "cut.png,depth.png": "cut.png: is a damaged PNG",
        "photo.png,photo.png": "8 bits a sample",
        "lens.txt,depth.png": "no PNG, JPEG or OpenEXR",
        "photo.png": "needs an image and a depth map",
        "photo.png,depth.png,heavy": "rate is 'heavy'",
        'photo.png,depth.png,"1,200"': "from 0 to 2000, without a comma",
        "photo.png,depth.png,,1.5": "seed is '1.5'; give a whole number",
        "photo.png,depth.png,,,1 2 3": "must be 7 numbers",
        "photo.png,depth.png,,,0 0 0 0 0 0 3": "no rotation",
        "photo.png,depth.png,,,,../up.png": "within --out",
        "photo.png,depth.png,,,,a.exr": "end its name with .png",
        "photo.png,depth.png,,,,./first.png": "an earlier row",
        'photo.png,"depth.png': "quote is not closed",
        "photo.png,depth.png,,,,b.png,1,2": "more fields",
    }
    rows = [
        "image,depth,rate,seed,pose,out,rat",
        "photo.png,depth.png,,,,first.png",
        *bad,
        "=1+1.png,depth.png",
    ]
    result = run_list(ombro, rows, status=1)
    for line, complaint in enumerate(bad.values(), 3):
        assert complaint in result.stderr.split(f"list.csv:{line}: ")[1].split("\n")[0]
    assert "the column 'rat' is not used" in result.stderr
    assert sorted(files_in(folder / "out")) == ["=1+1.png", *RECORDS, "first.png"]
    assert not np.array_equal(pixels(folder / "out/first.png"), pixels(folder / "out/=1+1.png"))
    results = list(csv.DictReader(io.StringIO((folder / "out/augmented.csv").read_text())))
    assert [row["status"] for row in results] == ["written", *["failed"] * len(bad), "written"]
    assert results[-1]["image"] == results[-1]["out"] == "./=1+1.png"
    # Its seed follows from its name, whatever rows come before.
    run_list(ombro, ["image,depth", "=1+1.png,depth.png"], out="alone")
    assert f",{results[-1]['seed']}," in (folder / "alone/augmented.csv").read_text()
    assert files_in(folder / "alone")["=1+1.png"] == files_in(folder / "out")["=1+1.png"]


def test_results_keep_their_photos_folders_and_never_replace_an_input(ombro, folder):
    photo = (folder / "photo.png").read_bytes()
    for name in ("data/a/0.png", "data/ab/0.png", "data/a/0.jpg"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(photo)
    run_list(ombro, [f"{folder}/data/{part}/0.png,depth.png" for part in ("a", "ab")])
    assert sorted(files_in(folder / "out")) == ["a", "a/0.png", "ab", "ab/0.png", *RECORDS]
    for word in ("--resume", "--force"):
        rows = ["data/a/0.jpg,depth.png", "data/a/0.png,depth.png"]
        result = run_list(ombro, rows, word, "--labels=depth", out=".", status=1)
        assert "list.csv:1: ./data/a/0.png: is also an input" in result.stderr
        assert (folder / "data/a/0.png").read_bytes() == photo


def test_damaged_pictures_cost_only_their_rows(ombro, folder):
    Image.fromarray(NOISE[..., :3]).save(
        folder / "photo.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0\x01\0"
    )
    write_exr(folder / "depth.exr", Z=DEPTH_M)
    chance, rows = random.Random(8), ["image,depth"]
    for number in range(150):
        name = ["photo.png", "photo.jpg", "depth.exr"][number % 3]
        data = bytearray((folder / name).read_bytes())
        for _ in range(chance.randrange(1, 4)):
            data[chance.randrange(4, chance.choice([60, 400, len(data)]))] = chance.randrange(256)
        (folder / f"{number}{name}").write_bytes(
            data[: chance.choice([None, chance.randrange(len(data))])]
        )
        rows.append(f"photo.png,{number}{name}" if "depth" in name else f"{number}{name},depth.png")
    result = run_list(ombro, [*rows, "photo.png,depth.png"], "--rate=0", status=1)
    results = (folder / "out/augmented.csv").read_text().splitlines()
    assert len(results) == 152
    assert results[-1].endswith("written")
    assert result.stderr.count("list.csv:") == sum(row.endswith("failed") for row in results) > 75


def test_any_row_is_written_within_the_folder_or_reported(ombro, folder):
    chance = random.Random(8)
    steps = ["", "/", "a/", "b\\", "./", "../", "..\\", "//", "é ", ".", "="]
    numbers = ["", "", "", "0", "7", "0,5", "1e999", "-1", "nan", "1,000", "0 0 0 0 0 0 1", "x"]

    def row():
        name = "".join(chance.choices(steps, k=chance.randrange(4)))
        out = name + chance.choice(["x.png", "y.PNG", "z.jpg", ""])
        return ["photo.png", "depth.png", out, *chance.choices(numbers, [9] * 5 + [1] * 7, k=3)]

    rows = [row() for _ in range(150)]
    with (folder / "list.csv").open("w", encoding="utf-8") as file:
        csv.writer(file).writerows([["image", "depth", "out", "time", "seed", "pose"], *rows])
    before = set(folder.rglob("*"))
    result = ombro("augment", "list.csv", SCALE, "--rate=0", "--out=a/b/out", *SMALL, status=1)
    results = list(csv.DictReader(io.StringIO((folder / "a/b/out/augmented.csv").read_text())))
    written = [row["out"] for row in results if row["status"] == "written"]
    assert len(results) == len(rows) == len(written) + result.stderr.count("list.csv:")
    made = {path for path in set(folder.rglob("*")) - before if path.is_file()}
    assert made == {folder / "a/b/out" / name for name in [*written, *RECORDS]}
    assert len(made) == len(written) + len(RECORDS) > 15


def test_microseconds_are_not_taken_for_seconds(ombro, folder):
    result = run_list(ombro, ["image,depth,time (\N{MICRO SIGN}s)", "photo.png,depth.png,50000"])
    assert "the column 'time (\N{MICRO SIGN}s)' is not used" in result.stderr


def drive(count):
    """Sideways at the speed at which drops of 2 mm fall."""
    return [f"photo.png,depth.png,,{0.649 * i} 0 0 1 0 0 0,{i / 10},{40 + i}" for i in range(count)]


def test_a_list_means_the_same_as_a_spreadsheet_saves_it(ombro, folder):
    rows = ["image,depth,calibration,pose,time,rate", *drive(3)]
    run_list(ombro, rows, out="plain")
    expected = files_in(folder / "plain")
    assert sorted(expected) == [*RECORDS, "photo.png", "photo_2.png", "photo_3.png"]
    run_list(ombro, rows[1:], "--threads=1", out="bare")
    lines = ["Drive 1;;;", "", "Rate (mm/h); Time [s];Image;Depth;X;Y;Z;qx;qy;qz;qw"]
    for i in range(3):
        numbers = f"{40 + i};{i / 10};@;{0.649 * i};0;0;1;0;0;0".replace(".", ",")
        lines.append(numbers.replace("@", '".\\photo.png";depth.png'))
    (folder / "sheet.csv").write_text("\r\n".join([*lines, ";;;"]), encoding="utf-16")
    ombro("augment", "sheet.csv", "--calibration=lens.txt", SCALE, "--out=sheet", *SMALL)
    for name in ("bare", "sheet"):
        assert files_in(folder / name) | {"augmented.csv": 0} == expected | {"augmented.csv": 0}


def test_a_lens_that_is_wetted_ahead_of_time_gives_the_same_photo(ombro, folder):
    """The rows that begin a seed have theirs wetted by other threads."""
    shots = [(5, 200), (5, 90), (6, 90), (5, 90), (5, 200)]
    rows = [f"photo.png,depth.png,{seed},{rate},{i}.png,0" for i, (seed, rate) in enumerate(shots)]
    run_list(ombro, ["image,depth,seed,rate,out,time", *rows], "--labels=glass", "--lens-wet=9")
    glass = [read_exr(folder / f"out/{i}.glass.exr", *"RGBA") for i in range(5)]
    alike = [[np.array_equal(one, other) for other in glass] for one in glass]
    assert alike == [[one == other for other in shots] for one in shots]


def test_a_rigs_cameras_share_the_shower_but_not_their_motion_or_their_lenses(ombro, folder):
    """A rig that stands still, given in three ways, against its right camera alone."""
    (folder / "lens.txt").write_text(LENS + "P3: 90 0 26 -45 0 90 18 0 0 0 1 0\n")
    shots = {
        "alone": [("", "", 0.5, 0.1)],
        "baseline": [(entry, "", 0, t) for t in (0, 0.1) for entry in ("P2", "P3")],
        "order": [("", "", x, t) for t in (0, 0.1) for x in (0, 0.5)],
        "named": [("", "left", 0, 0), ("", "left", 0, 0.09), ("", "right", 0.5, 0.1)],
    }
    rows = [
        f"photo.png,depth.png,{entry},{camera},{x} 0 0 1 0 0 0,{20 * place + t},{way}{i}.png"
        for place, (way, rig) in enumerate(shots.items())
        for i, (entry, camera, x, t) in enumerate(rig, 4 - len(rig))
    ]
    rows += [
        f"photo.png,depth.png,,,0.5 0 0 1 0 0 0,{20 * place + 0.1},{way}.png"
        for place, way in enumerate(shots)
    ]
    words = ["--labels=rain,glass", "--set=photo.lens_wind_m_s=8", "--rate=100"]
    run_list(ombro, ["image,depth,entry,camera,pose,time,out", *rows], *words)

    def layer(name):
        return read_exr(folder / f"out/{name}.exr", *"RGBA")[..., 3]

    for way in list(shots)[1:]:
        assert np.array_equal(layer(f"{way}3.rain"), layer(f"{way}.rain"))
        assert not np.array_equal(layer(f"{way}3.rain"), layer(f"{way}2.rain"))
        assert np.abs(layer(f"{way}3.glass") - layer(f"{way}2.glass")).mean() > 0.01


def test_a_sequence_takes_its_motion_from_its_poses_and_resumes(ombro, folder):
    words = [
        "--labels=rain,glass_drop",
        "--set=rain.distribution=fixed",
        "--lens-wet=9",
        "--set=photo.lens_wind_m_s=8",
        "--exposure=0.02",
        "--depth-scale=2560",
    ]
    run_list(ombro, drive(4), *words)
    whole = files_in(folder / "out")
    for name in ("photo", "photo_4"):
        opacity = read_exr(folder / f"out/{name}.rain.exr", *"RGBA")[..., 3]
        along, across = opacity[1:, :-1] - opacity[:-1, 1:], opacity[1:, 1:] - opacity[:-1, :-1]
        assert along.std() < 0.6 * across.std()
    ids = [
        set(map(tuple, pixels(folder / f"out/photo_{n}.glass_drop.png").reshape(-1, 3)))
        for n in (3, 4)
    ]
    assert len(ids[0] & ids[1]) > 1
    assert "--resume" in run_list(ombro, drive(4), *words, status=2).stderr
    (folder / "out/photo_4.png").unlink()
    other = run_list(ombro, drive(4), *words, "--seed=2", "--resume", status=2)
    assert "have other rain" in other.stderr
    assert "1 written, 3 kept" in run_list(ombro, drive(4), *words, "--resume").stdout
    assert files_in(folder / "out") | {"augmented.csv": 0} == whole | {"augmented.csv": 0}


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["photo.png", "--out=a.png"], "needs --depth"),
        (["photo.png", "--depth=depth.png"], "needs --out"),
        (["photo.png", "--depth=depth.png", "--out=a.png"], "--depth-scale: 5000 for TUM"),
        (
            ["photo.png", "--depth=depth.png", SCALE, "--out=photo.png", "--force"],
            "is also an input",
        ),
        (["photo.png", "--depth=depth.png", SCALE, "--out=a.png", "--holes=near"], "fill"),
        (["photo.png", "--depth=depth.png", "--out=a.png", "--pose=1,2"], "7 numbers"),
        (["photo.png", "--depth=depth.png", "--out=a.png", "--labels=flow"], "no label 'flow'"),
        (["photo.png", "--depth=depth.png", "--out=a.png", "--entry=P3"], "needs a calibration"),
        (["lens.txt", "--out=out"], "has no columns image and depth"),
    ],
)
def test_bad_usage_is_refused_and_nothing_is_written(ombro, folder, words, complaint):
    before = files_in(folder)
    assert complaint in ombro("augment", *words, status=2).stderr
    assert files_in(folder) == before


@pytest.mark.long
def test_a_photos_rain_follows_its_time_its_up_axis_and_its_saved_scene(ombro, folder):
    level_with_z_up = "0,0,0,-0.7071067811865476,0,0,0.7071067811865476"
    words = [
        "augment",
        "photo.png",
        "--depth=depth.png",
        "--calibration=lens.txt",
        SCALE,
        "--lens-wet=0",
        "--force",
    ]

    def rainy(*more):
        ombro(*words, "--out=rainy.png", *more)
        return pixels(folder / "rainy.png").astype(int)

    upright = [f"--pose={level_with_z_up}", "--up-axis=z"]
    first = rainy(*SMALL, *upright, "--rate=200", "--time=2", "--save-scene=saved.yaml")
    assert np.array_equal(
        rainy(*upright, "--scene=saved.yaml", "--time=2", "--no-interop", "--gl-debug"), first
    )
    assert not np.array_equal(rainy(*upright, "--scene=saved.yaml", "--time=3"), first)
    assert not np.array_equal(rainy(upright[0], "--scene=saved.yaml", "--time=2"), first)


def test_a_device_that_is_not_there_is_refused(ombro, folder):
    words = ["photo.png", "--depth=depth.png", SCALE, "--out=rainy.png", "--device=99"]
    assert "CUDA cannot be used" in ombro("augment", *words, status=2).stderr
