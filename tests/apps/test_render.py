"""`ombro render`: its files and options, and how the maps of a model file reach the picture."""

import base64
import io
import json
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

SHOWER = """
rain: {rate_mm_h: 60}
domain: {min_m: [-1, 0, -1], max_m: [1, 1.5, 1]}
sim: {max_particles: 100000}
objects: [{name: ground, shape: plane, size_m: [2, 2]}]
cameras:
  - {name: side, position_m: [0, 0.5, 1.5], look_at_m: [0, 0.5, 0]}
  - {name: above, position_m: [0, 3, 0], look_at_m: [0, 0, 0]}
"""


@pytest.fixture(autouse=True)
def needs_opengl(ombro):
    if "render" not in ombro("--help").stdout:
        pytest.skip("this build has no graphics")


@pytest.fixture
def shower(ombro):
    (ombro.folder / "shower.yaml").write_text(SHOWER)
    return ["render", "shower.yaml", "--size", "161x91", "--start", "0.05"]


def pixels(path):
    return np.asarray(Image.open(path)).astype(int)


def test_writes_a_png_and_reports_it(ombro, shower):
    result = ombro(*shower, "--out", "pluie d'été 100%.png", "--json", "--gl-debug")
    report = json.loads(result.stdout)
    assert report["files"] == ["pluie d'été 100%.png"]
    assert report["streaks"] > 1000 and report["renderer"]
    assert pixels(ombro.folder / report["files"][0]).shape == (91, 161, 3)
    assert "OpenGL: " not in result.stderr


def test_the_copy_through_the_host_is_said_once_and_changes_nothing(ombro, shower):
    ombro(*shower, "--frames", 2, "--out", "a")
    result = ombro(*shower, "--frames", 2, "--out", "b", "--no-interop", "--json")
    assert json.loads(result.stdout)["interop"] is False
    assert result.stderr.count("copied through the host") == 1
    a, b = (ombro.folder / folder / "frame_0001.png" for folder in "ab")
    assert a.read_bytes() == b.read_bytes()


def test_a_frame_depends_only_on_its_time(ombro, shower):
    ombro(*shower, "--frames", 3, "--fps", 250, "--out", "f%d.png")
    ombro(*shower, "--start", 0.058, "--out", "alone.png")
    between, last, alone = (pixels(ombro.folder / f"{name}.png") for name in ["f1", "f2", "alone"])
    assert (last == alone).all()
    assert (between != last).any(), "0.054 s and 0.058 s share a step, but not a picture"


@pytest.mark.parametrize(
    ("out", "first", "last"),
    [
        ("new/deep/", "new/deep/frame_0000.png", "new/deep/frame_0001.png"),
        ("5%d/%s%n%%_%03d.PNG", "5%d/%s%n%_000.PNG", "5%d/%s%n%_001.PNG"),
    ],
)
def test_numbers_frames(ombro, shower, out, first, last):
    assert ombro.json(*shower, "--duration", 0.1, "--fps", 20, "--out", out)["files"] == [
        first,
        last,
    ]
    assert (ombro.folder / first).is_file() and (ombro.folder / last).is_file()


def test_replaces_only_with_force_and_checks_first(ombro, shower):
    precious = ombro.folder / "r2.png"
    precious.write_text("precious")
    words = [*shower, "--frames", 3, "--out", "r%d.png"]
    assert "r2.png: already exists" in ombro(*words, status=2).stderr
    assert precious.read_text() == "precious" and not (ombro.folder / "r0.png").exists()
    ombro(*words, "--force")
    assert pixels(precious).shape == (91, 161, 3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "needs --out"),
        (["--out", "a.jpg"], "PNG"),
        (["--out", "a.png", "--frames", 2], "pattern"),
        (["--out", "%d_%d.png"], "one number"),
        (["--out", "%999999999999999999999d.png"], "one number"),
        (["--out", "absent/a.png"], "absent/"),
        (["--out", "shower.yaml/"], "shower.yaml/"),
        (["--out", "a.mp4"], "--duration or --frames"),
        (["--out", "absent/a.mp4", "--frames", 2], "absent/a.mp4: cannot create it: No such"),
        (["--out", "a.mp4", "--frames", 2, "--camera", "sid"], "side, above"),
        (["--out", "a.png", "--speed", 0], "--speed"),
        (["--out", "a.png", "--frames", 0], "--frames"),
        (["--out", "a.png", "--fps", "nan"], "--fps"),
        (["--out", "a.png", "--start", -1], "--start"),
        (["--out", "a.png", "--size", "0x9"], "--size"),
        (["--out", "a.png", "--camera", "sid"], "side, above"),
        (["--out", "a.png", "--frames", 2, "--duration", 1], "keep one"),
    ],
)
def test_refuses_bad_input(ombro, shower, words, message):
    assert message in ombro(*shower, *words, status=2).stderr
    assert [path.name for path in ombro.folder.iterdir()] == ["shower.yaml"]


def test_without_a_driver_it_says_what_to_install(ombro, shower):
    no_driver = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(ombro.folder / "none.json")}
    assert "libegl-mesa0" in ombro(*shower, "--out", "a.png", env=no_driver, status=2).stderr


def test_ctrl_c_leaves_whole_pictures(ombro, shower):
    command = ombro.command(*shower, "--frames", 100000, "--out", "film")
    with subprocess.Popen(command, cwd=ombro.folder, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (ombro.folder / "film/frame_0001.png").exists():
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        message = process.communicate(timeout=120)[1]
    files = list((ombro.folder / "film").iterdir())
    assert process.returncode == 1
    assert f"interrupted with {len(files)} of 100000" in message
    assert all(pixels(file).shape == (91, 161, 3) for file in files)


needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


def decoded(path):
    """A video's frames, and its rate."""
    facts = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", f"file:{path}"]
    stream = json.loads(subprocess.check_output(facts))["streams"][0]
    raw = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        f"file:{path}",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-",
    ]
    frames = np.frombuffer(subprocess.check_output(raw), np.uint8).astype(int)
    return frames.reshape(-1, stream["height"], stream["width"], 3), stream["r_frame_rate"]


@needs_ffmpeg
@pytest.mark.long
def test_a_video_shows_the_pictures_whatever_its_name_and_size(ombro, shower):
    name = "-i pipe:0 $(rm x) 5%d.mp4"
    words = [*shower, "--duration", 0.06, "--fps", 25, "--speed", 0.5]
    (ombro.folder / name).write_text("precious")
    assert "already exists" in ombro(*words, f"--out={name}", status=2).stderr
    report = ombro.json(*words, f"--out={name}", "--force")
    assert report["files"] == [name] and report["frames"] == 3
    assert {path.name for path in ombro.folder.iterdir()} == {name, "shower.yaml"}
    frames, rate = decoded(ombro.folder / name)
    assert frames.shape == (3, 92, 162, 3) and rate == "25/1"
    ombro(*shower, "--frames", 3, "--fps", 50, "--out", "%d.png")
    pictures = np.array([pixels(ombro.folder / f"{frame}.png") for frame in range(3)])
    errors = np.abs(frames[:, None, :91, :161] - pictures).mean(axis=(2, 3, 4))
    assert list(errors.argmin(axis=1)) == [0, 1, 2] and errors.diagonal().max() < 3


def test_a_scene_has_a_speed_that_the_option_overrules(ombro, shower):
    words = [*shower, "--set=render.speed=0.5", "--duration", 0.04, "--fps", 25, "--force"]
    slow = ombro.json(*words, "--out", "%d.png")
    assert (slow["speed"], slow["files"]) == (0.5, ["0.png", "1.png"])
    given = ombro.json(*words, "--speed", 1, "--out", "%d.png")
    assert (given["speed"], given["files"]) == (1, ["0.png"])


def test_a_missing_or_failing_encoder_is_named_and_leaves_no_file(ombro, shower):
    tools = ombro.folder / "tools"
    tools.mkdir()
    words = [*shower, "--frames", 9, "--out", "a.mp4"]
    assert "install ffmpeg" in ombro(*words, env={"PATH": str(tools)}, status=2).stderr
    (tools / "ffmpeg").write_text("#!/bin/sh\necho No space left on device >&2\nexit 1\n")
    (tools / "ffmpeg").chmod(0o755)
    message = ombro(*words, env={"PATH": str(tools)}, status=1).stderr
    assert "a.mp4: ffmpeg could not write it (No space left" in message and "0 of 9" in message
    assert {path.name for path in ombro.folder.iterdir()} == {"tools", "shower.yaml"}


@needs_ffmpeg
def test_ctrl_c_leaves_a_whole_video(ombro, shower):
    command = ombro.command(*shower, "--frames", 100000, "--out", "a.mp4")
    options = {"cwd": ombro.folder, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(command, text=True, **options) as process:
        while process.poll() is None and not any(
            draft.stat().st_size for draft in ombro.folder.glob(".ombro*")
        ):
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        message = process.communicate(timeout=120)[1]
    assert f"interrupted with {len(decoded(ombro.folder / 'a.mp4')[0])} of 100000" in message


# A card of 2 m that fills the picture, with a sun of pi lux that makes albedo 1 show as 0.4.
CARD_SCENE = """
rain: {rate_mm_h: 0}
sim: {max_particles: 1000}
sky: {luminance_cd_m2: [0, 0, 0], ground_albedo: 0}
render: {ev100: 1, glare: 0}
objects: [{name: card, model: card.gltf}]
cameras: [{name: main, position_m: [0, 0, 10], look_at_m: [0, 0, 0], fov_y_deg: 11.4212}]
lights: [{name: sun, type: sun, direction: [0, 0, -1], illuminance_lx: 3.14159}]
"""
CORNERS = [[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (128, 128, 128, 0)]]
MATT = {"metallicFactor": 0, "roughnessFactor": 1}
MAP = {"index": 0}


def data_uri(kind, data):
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def card_gltf(material, texels, nodes):
    corners = np.array([[-1, 1], [-1, -1], [1, -1], [-1, 1], [1, -1], [1, 1]])
    rows = [[x, y, 0, 0, 0, 1, (1 + x) / 2, (1 - y) / 2] for x, y in corners]
    png = io.BytesIO()
    Image.fromarray(np.uint8(texels)).save(png, "PNG")
    floats = {"bufferView": 0, "componentType": 5126, "count": 6}
    attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
    return {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": [{"mesh": 0, **node} for node in nodes],
        "meshes": [{"primitives": [{"attributes": attributes, "material": 0}]}],
        "materials": [material],
        "textures": [{"source": 0}],
        "images": [{"uri": data_uri("image/png", png.getvalue())}],
        "buffers": [
            {
                "byteLength": 192,
                "uri": data_uri("application/octet-stream", np.float32(rows).tobytes()),
            }
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 192, "byteStride": 32}],
        "accessors": [
            {**floats, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
            {**floats, "type": "VEC3", "byteOffset": 12},
            {**floats, "type": "VEC2", "byteOffset": 24},
        ],
    }


def linear(levels):
    value = np.asarray(levels) / 255
    return np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def quarters(ombro, material, texels, nodes=({},), settings=()):
    """The linear light of each quarter of the card, over that of a white one."""
    (ombro.folder / "card.gltf").write_text(json.dumps(card_gltf(material, texels, nodes)))
    (ombro.folder / "card.yaml").write_text(CARD_SCENE)
    words = [word for setting in settings for word in ("--set", setting)]
    ombro(
        "render",
        "card.yaml",
        "--size",
        "64x64",
        "--start",
        0,
        "--out",
        "card.png",
        "--force",
        *words,
    )
    light = linear(pixels(ombro.folder / "card.png")) / 0.4
    return light.reshape(2, 32, 2, 32, 3)[:, 10:22, :, 10:22].mean(axis=(1, 3))


def blocks(colors):
    return np.repeat(np.repeat(colors, 16, axis=0), 16, axis=1)


def test_a_colour_map_is_upright_and_srgb_also_in_a_mirror(ombro):
    material = {"pbrMetallicRoughness": {**MATT, "baseColorTexture": MAP}}
    expected = linear(CORNERS)[..., :3]
    assert quarters(ombro, material, blocks(CORNERS)) == pytest.approx(expected, abs=0.02)
    mirrored = quarters(ombro, material, blocks(CORNERS), [{"scale": [-1, 1, 1]}])
    assert mirrored == pytest.approx(expected[:, ::-1], abs=0.02)


def test_alpha_cuts_holes_through_which_other_instances_show(ombro):
    material = {"pbrMetallicRoughness": {**MATT, "baseColorTexture": MAP}, "alphaMode": "MASK"}
    behind = {"translation": [0, 0, -0.1], "rotation": [0, 0, 1, 0]}
    seen = quarters(ombro, material, blocks(CORNERS), [{}, behind])
    assert seen[1, 1] == pytest.approx([1, 0, 0], abs=0.02)
    assert seen[0, 1] == pytest.approx([0, 1, 0], abs=0.02)


def test_a_fine_pattern_averages_out(ombro):
    stripes = np.tile(np.arange(1024) % 3 == 0, (1024, 1)) * 255
    quarters(ombro, {"pbrMetallicRoughness": {**MATT, "baseColorTexture": MAP}}, stripes)
    light = linear(pixels(ombro.folder / "card.png")[4:-4, 4:-4]) / 0.4
    assert light == pytest.approx(1 / 3, abs=0.06)


def test_an_emissive_map_shines_in_the_dark(ombro):
    material = {"emissiveFactor": [1, 1, 1], "emissiveTexture": MAP}
    settings = ["lights.sun.illuminance_lx=0", "render.ev100=12"]
    seen = quarters(ombro, material, blocks(CORNERS), settings=settings)
    assert seen / seen.max() == pytest.approx(linear(CORNERS)[..., :3], abs=0.02)


def test_blue_makes_metal_and_green_makes_rough(ombro):
    material = {"pbrMetallicRoughness": {"metallicRoughnessTexture": MAP}}
    finishes = [[(0, 255, 0), (0, 255, 255)], [(255, 204, 255), (255, 255, 0)]]
    # Head-on, white metal gives 1 / (4 roughness^4) of what ideal chalk does.
    expected = np.array([[1, 0.25 / 0.96], [0.25 / 0.8**4 / 0.96, 1]])
    assert quarters(ombro, material, blocks(finishes))[..., 1] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_normal_map_tilts_right_by_red_and_up_by_green(ombro, mirror):
    normals = np.array([[(0.6, 0, 0.8), (-0.6, 0, 0.8)], [(0, 0.6, 0.8), (0, -0.6, 0.8)]])
    material = {
        "pbrMetallicRoughness": {**MATT, "baseColorFactor": [1, 0, 0, 1]},
        "normalTexture": MAP,
    }
    texels = blocks(np.round(normals * 127.5 + 127.5))
    nodes = [{"scale": [mirror, 1, 1]}]
    seen = quarters(ombro, material, texels, nodes, ["lights.sun.direction=[-2, -3, -6]"])
    expected = (normals * [mirror, 1, 1])[:, ::mirror] @ [2, 3, 6] / 7
    diffuse = seen[..., 0] - seen[..., 1]
    assert diffuse == pytest.approx(expected, abs=0.01)


def test_each_of_many_textures_reaches_its_own_object(ombro):
    """There are more here than the renderer has lists of tiles."""
    levels = 40 + 3 * np.arange(64).reshape(8, 8)
    material = {"pbrMetallicRoughness": {**MATT, "baseColorTexture": MAP}}
    cards = []
    for (row, column), level in np.ndenumerate(levels):
        gltf = card_gltf(material, np.full((2, 2, 3), level), [{}])
        (ombro.folder / f"{level}.gltf").write_text(json.dumps(gltf))
        place = [(column - 3.5) / 4, (3.5 - row) / 4, 0]
        cards.append(
            {"name": f"c{level}", "model": f"{level}.gltf", "scale": 1 / 8, "position_m": place}
        )
    scene = CARD_SCENE.replace("[{name: card, model: card.gltf}]", json.dumps(cards))
    (ombro.folder / "cards.yaml").write_text(scene)
    ombro("render", "cards.yaml", "--size", "100x100", "--start", 0, "--out", "cards.png")
    light = linear(pixels(ombro.folder / "cards.png")[..., 0]) / 0.4
    centres = np.round(12.5 * np.arange(8) + 6).astype(int)
    seen = [[light[y - 4 : y + 4, x - 4 : x + 4].mean() for x in centres] for y in centres]
    assert seen == pytest.approx(linear(levels) + 0.01 / 0.96, abs=0.003)


@pytest.mark.parametrize("size_m", [[1, 2, 1], [20, 6, 8]])
def test_default_camera_and_lights_show_the_whole_subject_and_the_rain(ombro, size_m):
    house = {"name": "house", "shape": "box", "size_m": size_m, "color": [0.8, 0, 0]}
    (ombro.folder / "bare.yaml").write_text(json.dumps({"objects": [house]}))
    words = [
        "render",
        "bare.yaml",
        "--size",
        "320x240",
        "--start",
        0,
        "--set",
        "sim.max_particles=200000",
    ]
    ombro(*words, "--out", "wet.png")
    ombro(*words, "--out", "dry.png", "--set", "rain.rate_mm_h=0")
    wet, dry = pixels(ombro.folder / "wet.png"), pixels(ombro.folder / "dry.png")
    is_house = wet[..., 0] > wet[..., 2] + 40
    assert is_house.mean() > 0.12
    assert is_house[8:-8, 8:-8].sum() == is_house.sum()
    assert (wet[..., 1] > dry[..., 1] + 10).mean() > 0.1


SMALL_GLASS = ["--size", "160x90", "--set", "glass.max_particles=0", "--threads", "1"]


def test_the_scene_gives_the_time_of_the_first_picture(ombro, shower):
    words = [*shower[:-2], "--set", "render.start_s=0.03"]
    assert ombro.json(*words, "--out", "a.png")["start_s"] == 0.03
    assert ombro.json(*words, "--start", 0.02, "--out", "b.png")["start_s"] == 0.02


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["window", "windscreen"])
def test_rain_wets_the_glass_of_the_built_in_scenes(ombro, scene):
    words = ["render", scene, *SMALL_GLASS, "--start", 0, "--frames", 2, "--fps", 1, "--gl-debug"]
    assert "OpenGL: " not in ombro(*words, "--out", "%d.png").stderr
    dry, wet = (pixels(ombro.folder / f"{frame}.png") for frame in range(2))
    assert 20 < dry.mean() < 120
    assert (abs(wet - dry).max(axis=2) > 8).mean() > 0.02
