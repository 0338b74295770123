"""Cameras, their motion, and the geometry of their labels."""

import dataclasses

import numpy as np
import pytest
from optics import marshall_palmer_cover_per_m, pixel_grid, project, rays

import ombro

pytestmark = pytest.mark.filterwarnings("ignore::ombro.OmbroWarning")

BARREL = {
    "size_px": [240, 180],
    "focal_px": [205, 210],
    "center_px": [126.3, 84.6],
    "k1_k2_k3": [-0.27, -0.04, 0.24],
    "p1_p2": [0.004, -0.003],
}
FISHEYE = {
    "size_px": [240, 180],
    "focal_px": [150, 150],
    "lens_model": "fisheye",
    "k1_k2_k3": [0.03, -0.01, 0.002],
}
SHIFTED = {"size_px": [241, 179], "focal_px": [200, 200], "center_px": [100.25, 95]}
PLAIN = {"ground": {"water": False}, "splash": {"model": "none"}, "render": {"quality": "plain"}}


def test_traced_drops_lie_on_their_streaks_in_two_cameras():
    scene = {
        **PLAIN,
        "rain": {"rate_mm_h": 2.5, "distribution": "fixed", "diameter_mm": 2},
        "wind": {"velocity_m_s": [2, 0, 0.5]},
        "domain": {"min_m": [-0.6, 0, -0.5], "max_m": [0.6, 1, 0.5], "outside": "haze"},
        "cameras": [
            {"name": "rolled", "position_m": [0.3, 0.7, 1.8], "look_at_m": [0, 0.5, 0], **BARREL}
            | {"roll_deg": 20, "exposure_s": 0.015},
            {"name": "moving", "exposure_s": 0.015, **SHIFTED},
        ],
        "keyframes": [
            {"camera": "moving", "position_m": [-2.2, 0.5, -0.4], "look_at_m": [0, 0.5, -0.3]},
            {"camera": "moving", "position_m": [-1.6, 0.5, 0.4], "look_at_m": [0, 0.6, -0.1]}
            | {"time_s": 0.2},
        ],
    }
    with ombro.World(scene) as world, ombro.Renderer(world) as renderer:
        with world.record_trace("drops.vtkhdf", interval_s=0.1):
            world.run(0.1)
        trace = ombro.Trace("drops.vtkhdf")
        drops = trace.read(frame=-1)
        for name in ("rolled", "moving"):
            renderer.draw(name, layers=True, drops=True)
            opacity, listed = renderer.read("rain")[..., 3], renderer.read_drops()
            lens, before_s = world.view(name).lens, np.linspace(0.015, 0, 61)
            tracks = np.stack(
                [
                    project(
                        drops["position"] - back_s * drops["velocity"],
                        lens,
                        world.view(name, time_s=0.1 - back_s).pose,
                    )
                    for back_s in before_s
                ],
                1,
            )
            assert count_streaks_on_tracks(opacity, tracks, lens.size) >= 8
            rows = {int(id): row for row, id in enumerate(drops["id"])}
            whole = listed[listed["visible"] == 1]
            ends = tracks[[rows[int(id)] for id in whole["id"]]][:, [0, -1]]
            is_inside = ((ends > 0) & (ends < lens.size)).all((1, 2))
            found = np.stack([whole["start"], whole["end"]], 1)
            assert is_inside.sum() >= 8
            assert np.abs(found - ends)[is_inside].max() < 0.05
            assert np.array_equal(whole.to_pandas()[["end_x_px", "end_y_px"]], whole["end"])


def count_streaks_on_tracks(opacity, tracks, size):
    """Of those that stand alone, each has its middle and both its ends within half a pixel."""
    pixels, count = pixel_grid(size), 0
    for index, track in enumerate(tracks):
        others = np.delete(tracks, index, 0).reshape(-1, 1, 2)
        if track.min() < 4 or (size - track).min() < 5 or np.hypot(*(others - track).T).min() < 6:
            continue
        near = np.linalg.norm(pixels[:, :, None] - track[::4], axis=-1).min(-1) < 3.5
        ends = []
        for places, weights in ((track, None), (pixels[near], opacity[near])):
            middle = np.average(places, 0, weights)
            spreads, axes = np.linalg.eigh(np.cov(places.T, aweights=weights, bias=True))
            reach = np.sqrt(3 * (spreads[1] - spreads[0])) * axes[:, 1] * np.sign(axes[1, 1])
            ends.append([middle - reach, middle, middle + reach])
        assert np.linalg.norm(np.subtract(*ends), axis=1).max() < 0.5
        count += 1
    return count


@pytest.fixture(scope="module")
def yard():
    """A camera that drives and turns over a tilted ground, with three more lenses on it."""
    scene = {
        **PLAIN,
        "rain": {"rate_mm_h": 100},
        "sim": {"max_particles": 100000},
        "render": {"quality": "plain", "max_streaks": 200000, "streak_distance_m": 8},
        "domain": {"min_m": [-1, 0, -1], "max_m": [1, 2, 1]},
        "objects": [
            {"name": "ground", "shape": "plane", "size_m": [4000, 4000], "rotation_deg": [0, 0, 3]},
            {"name": "wall", "shape": "box", "size_m": [3, 2, 0.2], "position_m": [0, 1, -4.1]},
            {"name": "bridge", "shape": "box", "size_m": [60, 0.3, 60], "position_m": [0, 4, -900]},
        ],
        "cameras": [
            {"name": "plain", "size_px": [160, 120], "exposure_s": 0.01},
            {"name": "barrel", "mount": "plain", "offset_m": [0.5, 0, 0], **BARREL},
            {"name": "fisheye", "mount": "plain", "turn_deg": [15, -10, 5], **FISHEYE},
            {"name": "shifted", "mount": "plain", **SHIFTED},
        ],
        "keyframes": [
            {"time_s": 0, "position_m": [0, 1.5, 2], "look_at_m": [0, 1, -4]},
            {"time_s": 1, "position_m": [1, 1.6, 0], "look_at_m": [-1, 1, -4], "roll_deg": 10},
        ],
    }
    with ombro.World(scene) as world, ombro.Renderer(world) as renderer:
        yield world, renderer


@pytest.mark.parametrize("camera", ["plain", "barrel", "fisheye", "shifted"])
def test_depth_ids_and_flow_are_those_of_the_planes(yard, camera):
    world, renderer = yard
    now, later = world.view(camera), world.view(camera, time_s=0.1)
    renderer.draw(now)
    depth, ids, flow = renderer.read("depth"), renderer.read("object"), renderer.read_flow(later)
    lens, eye = now.lens_at(), now.pose[:3, 3]
    ways = rays(lens, lens.size) @ now.pose[:3, :3].T
    normal = np.array([-np.sin(np.radians(3)), np.cos(np.radians(3)), 0])
    ground_m, wall_m = -eye @ normal / (ways @ normal), (-4 - eye[2]) / ways[..., 2]
    across = np.abs(eye + ways * wall_m[..., None] - [0, 1, -4])[..., :2] - [1.5, 1]
    is_before = (ground_m < 0) | (wall_m < ground_m - 0.05)
    wall = (across.max(-1) < -0.005) & is_before
    ground = (
        (ground_m > 0) & (ground_m < 100) & ((across.max(-1) > 0.2) | (ground_m < wall_m - 0.05))
    )
    sky = (ground_m < 0) & (across.max(-1) > 0.2) & (ways[..., 1] > 0.02)
    assert min(wall.sum(), ground.sum(), sky.sum()) > 1000
    assert (ids[wall] == 2).all()
    assert (ids[ground] == 1).all()
    assert (ids[sky] == 0).all()
    assert np.abs(depth - wall_m)[wall].max() < 1e-3
    assert np.abs(depth - ground_m)[ground & (ground_m < 30)].max() < 1e-3
    assert np.isinf(depth[sky]).all()

    reach_m = np.select([wall, ground], [wall_m, ground_m], 1e12)[..., None]
    expected = project(eye + ways * reach_m, lens, later.pose) - pixel_grid(lens.size)
    assert np.hypot(*expected[ground].T).max() > 5
    assert np.hypot(*(flow - expected)[wall | ground | sky].T).max() < 0.1


def test_flow_is_no_number_where_the_next_camera_looks_away(yard):
    _, renderer = yard
    renderer.draw("plain")
    away = ombro.View(position_m=(0, 1.5, 2), look_at_m=(0, 1.5, 9))
    assert np.isnan(renderer.read_flow(away)).all()
    assert np.abs(renderer.read_flow("plain")).max() < 1e-3


@pytest.mark.parametrize("camera", ["plain", "barrel"])
def test_no_streak_shows_behind_a_nearer_surface(yard, camera):
    """So near the wall, no drop is before it, and the rest of the picture is full of them."""
    world, renderer = yard
    view = dataclasses.replace(
        world.view(camera),
        position_m=(1.5, 1, -3.9495),
        look_at_m=(1.5, 1, -9),
        up=(0, 0, 0),
        velocity_m_s=(0, 0, 0),
        spin_rad_s=(0, 0, 0),
    )
    renderer.draw(view, layers=True, drops=True)
    rain, drops, edge_px = renderer.read("rain"), renderer.read_drops(), view.lens_at().center_px[0]
    assert (renderer.read("object")[:, : int(edge_px) - 1] == 2).all()
    assert not rain[:, : int(edge_px) - 1].any()
    assert (rain[:40, int(edge_px) + 2 :, 3] > 0).mean() > 0.9
    assert len(drops) > 20
    assert np.maximum(drops["start"], drops["end"])[:, 0].min() > edge_px - 1


def test_a_long_drive_stays_in_rain_but_for_its_bridges(yard):
    world, renderer = yard
    covers = []
    for z_m in (-700, -1700, -900):
        view = ombro.View(position_m=(0, 2, z_m), look_at_m=(0, 2.6, z_m - 9), fov_y_deg=20)
        renderer.draw(view, size=(160, 120))
        covers.append(-np.log1p(-renderer.read("rain_opacity")[:60]).mean())
    # Without haze the preset sets no distance, so the scene's own holds.
    assert covers[:2] == pytest.approx([8 * marshall_palmer_cover_per_m(100)] * 2, rel=0.06)
    assert covers[2] == 0
    assert world.report()["particles"]["airborne"] < 100000


def test_drops_outside_the_domain_are_the_same_for_every_camera_and_time(yard):
    world, renderer = yard
    world["render.listed_opacity"] = 0
    tables = []
    for position_m, lag_s in [((50, 6, 0), 0), ((50.2, 6, 0.1), 0.008)]:
        view = ombro.View(position_m=position_m, look_at_m=(50, 6, -3), lag_s=lag_s)
        renderer.draw(view, size=(80, 60), drops=True)
        drops = renderer.read_drops()
        tables.append(drops[drops["depth"] < 2])
    world["render.listed_opacity"] = None
    _, first, second = np.intersect1d(tables[0]["id"], tables[1]["id"], return_indices=True)
    now, before = tables[0][first], tables[1][second]
    assert len(now) > 0.5 * len(tables[0]) > 1000
    assert np.array_equal(now["diameter"], before["diameter"])
    assert np.abs(now["position"] - before["position"] - 0.008 * now["velocity"]).max() < 2e-5


def make(**lists):
    return ombro.World({"rain": {"rate_mm_h": 0}, "sim": {"max_particles": 1000}, **PLAIN, **lists})


def test_a_path_goes_smoothly_through_its_keyframes_and_does_not_swing_past_a_stop():
    times_s, places_m = [0, 1, 3, 4, 6], [0, 1, 9, 16, 16]
    keyframes = [
        {"time_s": t, "position_m": [x, 1, 0]} for t, x in zip(times_s, places_m, strict=True)
    ]
    with make(keyframes=keyframes[::-1]) as world:
        views = {t: world.view(time_s=t) for t in np.arange(-1, 8, 0.25)}
        assert world["domain.outside"] == "drops"
    assert [views[t].position_m[0] for t in times_s] == pytest.approx(places_m)
    # Between inner keyframes, steady acceleration is followed exactly.
    assert views[2].position_m[0] == pytest.approx(4)
    assert views[2].velocity_m_s == pytest.approx((4 - views[2].exposure_s, 0, 0))
    assert np.diff([view.position_m[0] for view in views.values()]).min() >= 0
    assert views[-1].velocity_m_s == views[5].velocity_m_s == views[7].velocity_m_s == (0, 0, 0)
    for view in views.values():
        assert view.pose[:3, 2] == pytest.approx([1, 0, 0])


def test_a_rig_moves_as_one(yard):
    world, _ = yard
    left, right, turned = (world.view(n, time_s=0.6).pose for n in ["plain", "barrel", "fisheye"])
    assert np.linalg.inv(left) @ right == pytest.approx(np.eye(4) + 0.5 * np.eye(4, k=3))
    yaw, pitch = np.radians([15, -10])
    ahead = [np.sin(yaw) * np.cos(pitch), -np.sin(pitch), np.cos(yaw) * np.cos(pitch)]
    assert (np.linalg.inv(left) @ turned)[:3, 2] == pytest.approx(ahead)


def test_the_default_domain_of_a_drive_lies_at_its_start():
    objects = [{"shape": "box", "size_m": [10, 1, 3000], "position_m": [0, 0, -1500]}]
    keyframes = [{"position_m": [0, 2, -100]}, {"time_s": 100, "position_m": [0, 2, -2900]}]
    with make(objects=objects, keyframes=keyframes) as world:
        assert (world["domain.min_m"][2], world["domain.max_m"][2]) == (-120, -80)


@pytest.mark.parametrize(
    ("lists", "complaint"),
    [
        ({"keyframes": [{"time_s": 1}]}, "position_m is missing"),
        ({"keyframes": [{"position_m": [0, 0, 0]}] * 2}, "give each its own time"),
        ({"keyframes": [{"camera": "mian", "position_m": [0, 0, 0]}]}, "did you mean 'main'"),
        ({"cameras": [{"name": "a", "mount": "a"}]}, "has a mount itself"),
        ({"cameras": [{"name": "a", "mount": "b"}]}, "names no mount"),
        ({"cameras": [{"focal_px": [5, 5]}]}, "needs size_px"),
        ({"cameras": [{"k1_k2_k3": [1, 0, 0]}]}, "needs focal_px"),
        ({"cameras": [{"size_px": [1.5, 2]}]}, "whole numbers"),
        ({"cameras": [{"calibration": "absent.yaml"}]}, "calibration cannot be used.*absent.yaml"),
    ],
)
def test_a_bad_camera_is_refused(lists, complaint):
    with pytest.raises(ombro.InputError, match=complaint):
        make(**lists)


def test_a_lens_is_scaled_but_not_stretched(yard):
    world, renderer = yard
    half = world.view("barrel").lens_at((120, 90))
    assert (*half.focal_px, *half.center_px) == pytest.approx((102.5, 105, 62.9, 42.05))
    with pytest.raises(ombro.InputError, match=r"for 240 x 180 pixels.*another shape"):
        renderer.draw("barrel", size=(120, 120))
