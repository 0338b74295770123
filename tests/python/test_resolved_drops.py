"""Resolved drops as a researcher meets them: read, traced, exported, and taken from an impact."""

import csv

import h5py
import numpy as np
import pytest

import ombro

pytestmark = pytest.mark.filterwarnings("ignore:.*tears too soon")

COARSE = {"resolved.spacing_um": 200, "trace.interval_s": 0.001}


def traced(path, settings, duration_s=0.003):
    world = ombro.World("droplet", {**COARSE, **settings}, backend="cpu")
    with world.record_trace(path):
        world.run(duration_s)
    return world, ombro.Trace(path)


def test_a_trace_holds_every_particle_and_shows_it_again(tmp_path):
    world, trace = traced(tmp_path / "t.vtkhdf", {})
    now, last = world.read("resolved_particles"), trace.read("resolved_particles", frame=-1)
    for column in ("id", "drop", "position", "velocity", "pressure"):
        assert np.array_equal(now[column], last[column])
    volume = len(now["id"]) * world.measure("resolved.spacing_m") ** 3
    assert volume == pytest.approx(world.measure("water_m3.resolved"))
    assert np.mean(now["position"], axis=0) == pytest.approx(
        world.report()["resolved"]["center_m"], abs=1e-7
    )
    assert len(trace) == 4

    shown = ombro.World(trace.path, backend="cpu")
    trace.show(2, shown)
    frame, read = trace.read("resolved_particles", frame=2), shown.read("resolved_particles")
    assert np.abs(read["position"] - frame["position"]).max() < 1e-8
    assert np.abs(read["velocity"] - frame["velocity"]).max() < 1e-6

    trace.export(tmp_path / "p.csv", table="resolved_particles")
    with open(tmp_path / "p.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 4 * len(now["id"])
    assert np.float32(rows[-1]["pressure_Pa"]) == now["pressure"][-1]
    assert (rows[0]["drop"], rows[-1]["drop"]) == ("resting", "falling")
    assert now.to_pandas()["drop"].iloc[-1] == "falling"
    trace.export(tmp_path / "copy.vtkhdf")
    with h5py.File(tmp_path / "copy.vtkhdf") as file:
        assert list(file["ombro/resolved_drop_names"].asstr()) == ["resting", "falling"]


def test_a_sample_follows_the_same_particles(tmp_path):
    world, trace = traced(tmp_path / "t.vtkhdf", {"trace.resolved_fraction": 0.25}, 0.001)
    first, last = (trace.read("resolved_particles", frame=i)["id"] for i in (0, -1))
    assert np.array_equal(first, last)
    assert len(first) / world.measure("resolved.particles") == pytest.approx(0.25, abs=0.06)


def test_an_impact_of_a_trace_is_played_again_up_close(tmp_path):
    (tmp_path / "roof.yaml").write_text(
        "{rain: {rate_mm_h: 100, distribution: fixed, diameter_mm: 1}, splash: {model: none},"
        " ground: {water: false}, domain: {min_m: [-0.3, -0.3, -0.3], max_m: [0.3, 0.3, 0.3]},"
        " objects: [{name: roof, shape: box, size_m: [2, 0.01, 2], rotation_deg: [0, 0, 30],"
        " material: wood}]}"
    )
    rain = ombro.World(tmp_path / "roof.yaml", backend="cpu")
    with rain.record_trace(tmp_path / "rain.vtkhdf"):
        rain.run(0.05)
    scene = tmp_path / "close.yaml"
    scene.write_text(
        "{base: droplet, resolved: {contact_angle_deg: null, spacing_um: 100}, resolved_drops: []}"
    )
    settings = {"resolved_drops.it.trace": tmp_path / "rain.vtkhdf", "resolved_drops.it.impact": 5}
    close = ombro.World(scene, settings, backend="cpu")
    found = close.report()["resolved"]
    # Gunn and Kinzer's 4.03 m/s, on a slope of 30 degrees; wood has 70 and 30 degrees.
    assert found["velocity_m_s"] == pytest.approx([4.03 / 2, -4.03 * 0.75**0.5, 0], abs=0.05)
    assert found["surface"]["contact_angle_deg"] == 50
    assert found["particles"] == round(np.pi / 6 * 1000)

    close.save_snapshot(tmp_path / "close.snapshot")
    with pytest.raises(ombro.InputError, match=r"resolved_drops\.it\.impact .* rows"):
        ombro.World(scene, {**settings, "resolved_drops.it.impact": 10**6}, backend="cpu")
    (tmp_path / "rain.vtkhdf").unlink()
    assert (
        ombro.World(tmp_path / "close.snapshot", backend="cpu").state_hash() == close.state_hash()
    )


def test_an_impact_on_a_moving_plate_is_played_as_the_plate_sees_it(tmp_path):
    plate = {"name": "plate", "shape": "box", "size_m": (0.02, 0.4, 0.4), "material": "metal"}
    plate |= {"position_m": (0, 0.5, 0), "velocity_m_s": (20, 0, 0)}
    scene = {
        "rain": {"rate_mm_h": 100, "distribution": "fixed", "diameter_mm": 1},
        "splash": {"model": "none"},
        "ground": {"water": False},
        "sim": {"max_particles": 10000},
        "domain": {"min_m": (-0.2, 0, -0.3), "max_m": (0.6, 1, 0.3)},
        "objects": [plate, {"name": "floor", "shape": "plane"}],
    }
    rain, path = ombro.World(scene, backend="cpu"), tmp_path / "rain.vtkhdf"
    with rain.record_trace(path):
        rain.run(0.02)
    with ombro.Trace(path) as trace:
        impacts = trace.read("impacts")
    assert set(impacts["object"]) == {0, 1}
    carried = np.outer(impacts["object"] == 0, [20, 0, 0])
    assert impacts["surface_velocity"] == pytest.approx(carried, abs=1e-3)

    row = int(np.argmax(impacts["normal"][:, 0]))
    drop = {"name": "it", "trace": str(path), "impact": row}
    close = scene | {"objects": [{"shape": "plane"}], "sim": {"dt_s": 1e-4, "max_particles": 10000}}
    close |= {"resolved": {"spacing_um": 100}, "resolved_drops": [drop]}
    velocity = ombro.World(close, backend="cpu")["resolved_drops.it.velocity_m_s"]
    assert velocity == pytest.approx([4.03, -20, 0], abs=0.05)  # Gunn and Kinzer's fall

    with h5py.File(path, "r+") as file:
        file["ombro/impacts/surface_velocity"][row] = [-1, 0, 0]
    with pytest.raises(ombro.InputError, match=r"it\.impact .* leaving at 1 m/s"):
        ombro.World(close, backend="cpu")
