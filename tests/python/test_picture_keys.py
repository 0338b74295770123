"""Keys of the picture that no larger test turns on. One world draws them all, as they are live."""

import contextlib
import itertools
import math

import numpy as np
import pytest
from PIL import Image
from small_worlds import make

import ombro

pytestmark = pytest.mark.filterwarnings("ignore::ombro.OmbroWarning")

SIZE = (32, 32)
LAKE = {
    "name": "lake",
    "shape": "plane",
    "size_m": (2, 2),
    "position_m": (10, 0, 0),
    "material": "water",
}
STAGE = {
    "rain": {"rate_mm_h": 0},
    "domain": {"min_m": (9, 0, -1), "max_m": (11, 1, 1)},
    "sim": {"max_particles": 20000},
    "sky": {"luminance_cd_m2": (0, 0, 0), "horizon_cd_m2": (0, 0, 0)},
    "render": {
        "quality": "low",
        "antialias": False,
        "warm_up": 0,
        "upscaling": 1,
        "glare": 0,
        "shadow_lights": 2,
        "max_streaks": 20000,
        "max_ripples": 100,
    },
    "objects": [
        {
            "name": "floor",
            "shape": "plane",
            "size_m": (4, 4),
            "material": "plastic",
            "color": (1, 1, 1),
        },
        {"name": "lid", "shape": "box", "size_m": (0.2, 0.02, 0.2), "position_m": (0.5, 1, 0)},
        LAKE,
    ],
    "lights": [
        {"name": "red", "position_m": (1, 2, 0), "color": (1, 0, 0), "intensity_cd": 100},
        {"name": "blue", "position_m": (-1, 2, 0), "color": (0, 0, 1), "intensity_cd": 10},
    ],
}
FLOOR = ombro.View(position_m=(0, 0.5, 0.001), look_at_m=(0, 0, 0), fov_y_deg=10)
WATER = ombro.View(position_m=(10, 0.5, 0.001), look_at_m=(10, 0, 0), fov_y_deg=20)
SKY = ombro.View(position_m=(10, 0.5, 0), look_at_m=(10, 1.5, 0.001), fov_y_deg=2)
DAY = {"sky.luminance_cd_m2": (100, 100, 100), "sky.horizon_cd_m2": (100, 100, 100)}
SLOPES = {"render.view": "ripple-normal"}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    path = tmp_path_factory.mktemp("map") / "waves.png"
    ramp = 128 + 20 * np.sin(np.linspace(0, 2 * math.pi, 64, endpoint=False))
    texels = np.stack(np.broadcast_arrays(ramp, np.full((64, 1), 128), 255), axis=-1)
    Image.fromarray(np.uint8(texels)).save(path)
    waves = {"render.water_normal_map": path, "render.water_normal_map_strength": 0}
    with make(STAGE, waves) as world:
        yield world


@contextlib.contextmanager
def changed(world, changes):
    before = {key: world[key] for key in changes}
    world.update(changes)
    try:
        yield
    finally:
        world.update(before)


def seen(world, view, changes=None, layer="luminance"):
    with changed(world, changes or {}):
        return world.render(view, size=SIZE, layer=layer)[..., :3].astype(float)


def light(world, view, changes=None):
    return seen(world, view, changes).mean(axis=(0, 1))


def test_a_lights_shadow_can_be_switched_off_or_lie_within_it(world):
    lit = light(world, FLOOR, {"lights.red.shadows": False})[0]
    assert light(world, FLOOR)[0] < 0.05 * lit
    assert light(world, FLOOR, {"lights.red.radius_m": 1.5})[0] == pytest.approx(lit, rel=0.1)


def test_only_the_strongest_lights_shine(world):
    bare = {"lights.red.shadows": False}
    both, one = light(world, FLOOR, bare), light(world, FLOOR, bare | {"render.max_lights": 1})
    assert one[0] == pytest.approx(both[0], rel=0.01)
    assert one[2] < 0.01 * both[2]


def test_fog_scatters_by_its_albedo(world):
    fog = DAY | {"fog.visibility_m": 1}
    white, tinted = (
        light(world, SKY, fog | {"fog.albedo": each}) for each in [(1, 1, 1), (1, 0.5, 0.25)]
    )
    assert tinted / white == pytest.approx([1, 0.5, 0.25], rel=0.05)


def test_ground_fog_thins_with_height(world):
    for height_m in (0.5, 2):
        fog = {
            "fog.ground_visibility_m": 6,
            "fog.base_m": 0,
            "fog.height_m": height_m,
            "fog.albedo": (0, 0, 0),
        }
        thickness = -math.log(0.05) / 6 * height_m * math.exp(-0.5 / height_m)
        assert light(world, SKY, DAY | fog)[1] == pytest.approx(
            100 * math.exp(-thickness), rel=0.03
        )


def test_rain_above_the_domain_dims_the_sky(world):
    def thickness(height_m):
        with (
            changed(world, DAY | {"rain.rate_mm_h": 20, "fog.rain_height_m": height_m}),
            ombro.Renderer(world) as renderer,
        ):
            renderer.draw(SKY, size=SIZE, layers=True)
            return -np.log(renderer.read("haze")[..., 3].mean())

    assert thickness(400) / thickness(200) == pytest.approx(2, rel=0.02)


def slope(world, changes):
    return seen(world, WATER, SLOPES | changes, "color")[..., 0]


def test_the_winds_waves_scale(world):
    calm, some, more = (
        slope(world, {"wind.velocity_m_s": (4, 0, 0), "render.wind_waves": scale}).std()
        for scale in (0, 0.5, 1)
    )
    assert calm < 0.1 * some
    assert more / some == pytest.approx(2, rel=0.15)


def test_a_normal_map_scales_and_drifts(world):
    def mapped(strength, drift_m_s):
        changes = {
            "render.water_normal_map_strength": strength,
            "render.water_normal_map_size_m": 0.1,
        }
        return slope(world, changes | {"render.water_normal_map_drift_m_s": (drift_m_s, 0)})

    world.step()
    still = mapped(1, 0)
    assert still.std() / mapped(0.5, 0).std() == pytest.approx(2, rel=0.15)
    half, whole = (mapped(1, tiles * 0.1 / world.time_s) for tiles in (0.5, 1))
    assert np.corrcoef([still.flat, half.flat, whole.flat])[0] == pytest.approx([1, -1, 1], abs=0.1)


def test_ripples_are_limited_in_number_and_have_their_views(world):
    line = [(9.92, 0, 0), (10.08, 0, 0)]
    assert world.disturb(
        line, shape="path", radius_m=0.01, amplitude_m=0.002, spacing_m=0.0004
    ) == pytest.approx(400, abs=1)
    world.step(5)
    views = ["ripple-height", "ripple-normal", "ripple-blend", "ripple-age", "ripple-radius"]
    young = [seen(world, WATER, {"render.view": view}, "color") for view in views]
    assert all(abs(a - b).mean() > 2 for a, b in itertools.combinations(young, 2))
    with ombro.Renderer(world) as renderer, changed(world, SLOPES):
        renderer.draw(WATER, size=SIZE)
        report = renderer.report()
    assert report["ripples_alive"] >= 400
    assert 50 < report["ripples_in_view"] <= STAGE["render"]["max_ripples"]


def test_a_style_and_a_quality_only_set_keys(world):
    def presets(changes):
        with changed(world, changes):
            renderer.draw(SKY, size=(8, 8))
            return renderer.report()["presets"]

    passes = [
        "probes",
        "sky_rays",
        "cascades",
        "froxels",
        "occlusion",
        "sheen",
        "parallax",
        "close_drops",
        "shadow_lights",
        "moving_shadow_lights",
    ]
    cheap = {f"render.{name}": 0 for name in passes} | {"render.samples": 1}
    with ombro.Renderer(world, debug=True) as renderer:
        usual, cartoon = presets({}), presets({"render.style": "cartoon"})
        assert presets({"render.style": "realistic"}) == usual != cartoon
        ultra = presets({"render.quality": "ultra"} | cheap)
        assert not [note for note in renderer.notes if "error" in note.lower()]
    keys = ["mesh_error_px", "shadow_size", "resolved_rays", "sky_rays"]
    assert [ultra[f"render.{key}"] for key in keys] == [0.25, 768, 48, 0]


def test_a_resolved_drop_is_rougher_without_smoothing():
    drop = {
        "resolved_drops": [{"name": "ball", "position_m": (0, 0, 0)}],
        "resolved": {"spacing_um": 200},
    }
    room = {
        "domain": {"min_m": (-0.1, -0.1, -0.1), "max_m": (0.1, 0.1, 0.1)},
        "sim": {"dt_s": 1e-4, "max_particles": 1000},
    }
    view = ombro.View(position_m=(0, 0, 0.2), look_at_m=(0, 0, 0), fov_y_deg=0.3)
    with make(drop | room | {"rain": {"rate_mm_h": 0}, "render": STAGE["render"]}) as world:

        def roughness(smoothing):
            world["render.resolved_smoothing"] = smoothing
            depth_m = world.render(view, size=SIZE, layer="depth").astype(float)
            slopes = (np.indices(SIZE) - 15.5) * math.radians(0.3) / 32
            return np.linalg.norm([*slopes * depth_m, 0.2 - depth_m], axis=0).std()

        assert roughness(0) > 2 * roughness(1)
