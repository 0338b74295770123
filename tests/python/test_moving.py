"""Things that move: what they shelter, what they shed, and what is recorded of them."""

import h5py
import numpy as np
import pytest
from gltf_poses import Gltf
from PIL import Image, ImageDraw

import ombro

SIDE = 240  # drops along a sheet


def make(scene):
    return ombro.World(ombro.Scene.parse(scene), backend="cpu", threads=1)


def shadow_of(corners, low, size):
    """Seen from above, at the middles of SIDE x SIDE squares."""
    fine = 5
    image = Image.new("1", (fine * SIDE, fine * SIDE))
    pen = ImageDraw.Draw(image)
    for triangle in ((corners[:, ::2] - low) / size * fine * SIDE - 0.5).reshape(-1, 6):
        pen.polygon(np.round(triangle).tolist(), fill=1)
    return np.array(image)[fine // 2 :: fine, fine // 2 :: fine]


@pytest.mark.parametrize(
    ("name", "clips", "rotation", "overlap"),
    [
        ("cesium_man/CesiumMan.glb", 1, 0, 0.93),
        ("cesium_man/CesiumMan.glb", 1, 90, 0.93),
        ("milk_truck/CesiumMilkTruck.glb", 1, 90, 0.99),
        ("interpolation/InterpolationTest.gltf", 9, 90, 0.96),
    ],
)
def test_public_models_shelter_the_ground_as_they_move(public_data, name, clips, rotation, overlap):
    """Sheets of drops fall through them in 10 ms or so. Those that get by draw a shadow."""
    path = public_data / "models" / name
    gltf = Gltf(path)
    axis = "z" if "cesium" in name or "truck" in name else "x"
    angle = np.radians(rotation)
    cos, sin = np.cos(angle), np.sin(angle)
    turn = np.array(
        [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]
        if axis == "z"
        else [[1, 0, 0], [0, cos, -sin], [0, sin, cos]]
    )
    angles = [0, 0, rotation] if axis == "z" else [rotation, 0, 0]
    shadows = []
    for start_s in [0.31, 0.77, 1.4]:
        moved = gltf.pose(start_s, range(clips)) @ turn.T
        low, high = moved.min(axis=0) - 0.1, moved.max(axis=0) + 0.1
        size = (high - low)[::2]
        with make(
            f"""
            rain: {{rate_mm_h: 0}}
            drag: {{model: none}}
            splash: {{model: none}}
            ground: {{water: false}}
            sim: {{max_particles: {2 * SIDE**2}, dt_s: 0.005}}
            domain: {{min_m: [-20, -20, -20], max_m: [20, 20, 20]}}
            objects:
            - {{name: it, model: "{path}", panes: false, rotation_deg: {angles},
               position_m: [-0.01, 0, 0], velocity_m_s: [0.1, 0, 0],
               animation_speed: 0.1, animation_start_s: {start_s - 0.01}}}
            """
        ) as world:
            world.run(0.1)
            z, x = (np.mgrid[:SIDE, :SIDE].reshape(2, -1) + 0.5) / SIDE
            x, z = low[0] + size[0] * x, low[2] + size[1] * z
            places = np.stack([x, np.full_like(x, high[1]), z], axis=1)
            ids = world.add_drops(position_m=places, velocity_m_s=(0, -300, 0), diameter_m=1e-3)
            world.step(int((high[1] - low[1]) / 1.5) + 1)
            stopped = ~np.isin(ids, world.read(columns=["id"])["id"]).reshape(SIDE, SIDE)
        expected = shadow_of(moved, low[::2], size)
        shared = (stopped & expected).sum() / (stopped | expected).sum()
        print(f"{name} at {start_s} s: {shared:.3f}")
        assert shared > overlap
        shadows.append(moved)
    assert np.ptp(shadows, axis=0).max() > 0.2


def test_an_umbrella_keeps_its_walker_dry_and_drips_at_its_rim():
    scene = """
        rain: {rate_mm_h: 200, distribution: fixed, diameter_mm: 2.5}
        splash: {model: none}
        sim: {max_particles: 50000, spin_up_s: 60}
        domain: {min_m: [-1, 1.3, -1], max_m: [1, 2.5, 1]}
        objects: [{name: ada, shape: walker}]
    """
    with make(scene) as world:
        world.run(3)
        drips, rain = [], []
        for _ in range(20):
            world.run(0.1)
            drops = world.read()
            is_low = drops["position"][:, 1] < 1.8
            drips.append(drops["position"][is_low & (drops["kind"] == 2)][:, ::2])
            rain.append(drops["position"][is_low & (drops["kind"] == 0)][:, ::2])
        assert world.measure("water_m3.imbalance") == 0
    drips, rain = np.concatenate(drips), np.concatenate(rain)
    middle = (drips.min(axis=0) + drips.max(axis=0)) / 2
    radii = np.linalg.norm(drips - middle, axis=1)
    rim = np.median(radii)
    assert len(drips) > 1000
    assert 0.4 < rim < 0.6
    assert np.mean(radii > 0.8 * rim) > 0.9
    assert np.linalg.norm(rain - middle, axis=1).min() > 0.85 * rim


def test_a_trace_has_impacts_in_the_world_and_replays_every_move():
    scene = """
        rain: {rate_mm_h: 100, distribution: fixed}
        splash: {model: none}
        sim: {max_particles: 20000, duration_s: 0.3}
        trace: {fraction: 1}
        domain: {min_m: [-1, 0, -1], max_m: [4, 1.5, 1]}
        objects: [{name: sail, shape: plane, size_m: [1, 1], position_m: [0, 0.6, 0],
                   rotation_deg: [0, 0, 90], driven: true}]
    """
    with make(scene) as world, world.record_trace("sail.vtkhdf"), world.record_fields("wet.vtkhdf"):
        for step in range(1, 31):
            world.move("sail", position_m=(0.1 * step, 0.6, 0))
            world.step()
        expected, cells = world.state_hash(), len(world.read("ground")["depth"])
    with ombro.Trace("sail.vtkhdf") as trace:
        impacts = trace.read("impacts")
    assert len(impacts["time"]) > 500
    assert np.abs(impacts["position"][:, 0] - 10 * impacts["time"]).max() < 1e-4
    assert np.abs(impacts["normal"] - [1, 0, 0]).max() < 1e-5
    assert np.abs(impacts["velocity"][:, 0]).max() < 1e-3
    with ombro.World("sail.vtkhdf", backend="cpu") as replay:
        replay.run()
        assert replay.state_hash() == expected
    with h5py.File("wet.vtkhdf") as fields:
        corners = fields["VTKHDF/Points"][:]
    assert len(corners) == 4 * cells
    assert np.abs(corners[:, 0]).max() < 0.01
    assert np.ptp(corners[:, 1]) == pytest.approx(1, abs=0.01)
