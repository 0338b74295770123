"""Stepping, changing, measuring and reading a world."""

import json
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from small_worlds import FAR, FAR_M, PANE, VACUUM, YARD, make

import ombro
from ombro._library import package_file


def test_a_run_is_the_programs_run():
    world = make()
    world.scene.save("yard.yaml")
    world.run()
    command = [package_file("bin/ombro"), "run", "yard.yaml", "--backend", "cpu", "--json"]
    expected = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (world.steps, world.time_s, world.dt_s) == (20, pytest.approx(0.2), 0.01)
    assert world.state_hash() == expected["state_hash"]
    assert world.report()["water_m3"] == pytest.approx(expected["water_m3"], rel=1e-14, abs=0)
    assert world.measure("gauges.open.rate_mm_h") == pytest.approx(25, rel=0.1)
    assert "0.2 s" in repr(world)


def test_live_keys_change_the_rain_and_others_are_refused():
    world = make()
    world["rain.rate_mm_h"] = np.float32(0)
    world.update({"splash": {"model": "none"}})
    world.run(2)
    assert len(world.read()) == 0 == world["rain.rate_mm_h"] == len(world.read().to_pandas())
    with pytest.raises(ombro.InputError, match="cannot change while a world runs"):
        world["sim.dt_s"] = 0.1
    with pytest.raises(ombro.InputError, match=r"world\[key\] = value"):
        world.scene["rain.rate_mm_h"] = 5
    assert world.scene.copy({"sim.seed": 3})["splash.model"] == "none"


def test_the_drops_add_up_to_the_water_in_the_air():
    world = make()
    world.step(10)
    drops = world.read()
    volume = np.pi / 6 * drops["diameter"].astype(float) ** 3 * drops["weight"]
    assert volume.sum() == pytest.approx(world.measure("water_m3.airborne"), rel=1e-5)
    assert drops["position"].shape == (world.measure("particles.airborne"), 3)
    assert np.array_equal(drops["kind"], drops["id"] >> 61)
    assert len(drops[drops["kind"] == 1]) == world.measure("particles.splash") > 0
    assert (len(drops[:5]), len(drops[[]]), len(drops[3])) == (5, 0, 1)
    assert (drops.units["velocity"], drops.codes["kind"][1]) == ("m/s", "splash")
    frame = drops.to_pandas()
    assert np.array_equal(frame["velocity_y_m_s"], drops["velocity"][:, 1])
    assert (frame["kind"] == "splash").sum() == world.measure("particles.splash")
    some = world.read(columns=["weight", "id"])
    assert list(some) == ["weight", "id"]
    assert np.array_equal(dict(some)["id"], drops["id"])

    counts = world.count_sizes(edges := np.linspace(0, 6e-3, 13))
    rain = drops[drops["kind"] == 0]
    assert np.array_equal(counts.drops, np.histogram(rain["diameter"], edges)[0])
    assert world.rain_volume_m3() == pytest.approx(4, rel=0.01)


def test_an_added_drop_falls_freely_and_can_be_found():
    world = make(changes=VACUUM)
    ids = world.add_drops(
        position_m=[[0, 0.9, 0], [0.5, 0.9, 0]], diameter_m=2e-3, velocity_m_s=(1, 0, 0)
    )
    world.run(0.2)
    drop = world.find(ids[1])
    assert drop.position_m == pytest.approx((0.7, 0.9 - 9.81 * 0.2**2 / 2, 0), abs=1e-3)
    assert (drop.kind, drop.weight, drop.diameter_m) == ("rain", 1, pytest.approx(2e-3))
    assert world.pick(np.add(drop.position_m, (0, 0, 0.5)), (0, 0, -1)) == drop
    assert world.pick((0, 0.1, 0.5), (0, 0, -1)) is None
    hit = world.cast(drop.position_m, (0.7, -1, 0))
    assert (hit.object, hit.material, hit.normal, hit.pane) == ("floor", "metal", (0, 1, 0), None)
    assert world.cast(drop.position_m, (0, 0.1, 0)) is None
    world.run(0.5)
    assert world.find(ids[1]) is None
    assert len(world.add_drops(position_m=np.empty((0, 3)), diameter_m=1e-3)) == 0


def test_far_from_zero_positions_are_the_worlds_own():
    world = make(FAR, VACUUM)
    place = np.add(FAR_M, (0.123456, 0.5, -0.654321))
    world.add_drops(position_m=place, diameter_m=1e-3)
    assert any(world.origin_m)
    assert world.read()["position"][0] == pytest.approx(place, abs=1e-6)


def test_drops_on_glass_are_where_they_were_put():
    world = make(PANE)
    chart = world.pane_point("pane", (0.02, 0.25, 0))
    assert chart == pytest.approx([0.07, 0.15], abs=1e-5)
    (id,) = world.add_glass_drops("pane", chart_m=chart, volume_m3=1e-9, side="back")
    row = world.read("glass_drops").to_pandas().iloc[0]
    assert (row["id"], row["pane"], row["side"]) == (id, "pane", "back")
    assert (row["position_x_m"], row["volume_m3"]) == pytest.approx((0.02, 1e-9), rel=1e-3)
    assert len(world.read("glass_particles")) == 0
    assert world.pane_names == ("pane",)


def test_a_pick_looks_as_widely_as_its_spread():
    world = make(changes=VACUUM)
    (id,) = world.add_drops(position_m=(0.05, 0.5, -0.5), diameter_m=1e-3)
    assert world.pick((0, 0.5, 0), (0, 0, -1), spread=0.08) is None
    assert world.pick((0, 0.5, 0), (0, 0, -1), spread=0.12).id == id


def test_a_disturbance_starts_ripples_on_the_ground():
    pond = {"name": "pond", "center_m": [0, 0.05, 0], "size_m": [2, 2]}
    world = make(YARD | {"ponds": [pond]}, VACUUM)
    assert world.disturb([[0, 0.05, 0], [0.3, 0.05, 0]], radius_m=0.01, amplitude_m=0.002) == 2
    world.step()
    assert sorted(world.read("ripples")["position"][:, 0]) == pytest.approx([0, 0.3], abs=1e-6)
    cells = world.read("ground", columns=["depth", "area"])
    assert (cells["depth"] * cells["area"]).sum() == pytest.approx(4 * 0.05, rel=0.05)


def test_a_snapshot_resumes_and_fields_are_written():
    with make() as world:
        fields = world.record_fields(Path("fields.vtkhdf"), interval_s=0.02)
        world.step(5)
        world.save_snapshot("saved.h5")
        times = world.step_timed(stages=True)
        assert {"step", "advance"} < set(times)
        assert world.copy_rate() > 0
        assert 1e6 < world.available_bytes() < 1e14
        expected = world.state_hash()
    assert fields.closed
    assert ombro.inspect(fields.path)["frames"] == 4
    resumed = make("saved.h5")
    resumed.step()
    assert (resumed.steps, resumed.state_hash()) == (6, expected)
    assert make("saved.h5", {"rain.rate_mm_h": 5})["rain.rate_mm_h"] == 5
    assert resumed.replay_progress() is None


def test_notes_are_warnings_that_point_at_the_caller():
    with pytest.warns(ombro.OmbroWarning, match="each particle stands for") as caught:
        world = ombro.World(YARD, {"sim.max_particles": 1000}, backend="cpu")
    assert caught[0].filename == __file__
    assert world.notes == tuple(str(each.message) for each in caught)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        world.step()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: w.step(-1), "whole number from 0"),
        (lambda w: w.step(1.5), "whole number"),
        (lambda w: w.run(float("inf")), "a time from 0"),
        (lambda w: w.read("hail"), "it has drops"),
        (lambda w: w.read(columns=["mass"]), "it has id, position"),
        (lambda w: w.read()["mass"], "no column 'mass'"),
        (lambda w: w.measure("nothing"), "no measurement"),
        (lambda w: w.find(1.0), "is a float"),
        (lambda w: w.find(2**64 + 1), "whole number"),
        (lambda w: w.add_drops(position_m=[0, 9, 0], diameter_m=1e-3), "in the domain"),
        (lambda w: w.add_drops(position_m=np.zeros((3, 2)), diameter_m=1e-3), r"\(n, 3\)"),
        (lambda w: w.add_drops(position_m=np.zeros((2, 3)), diameter_m=[1, 2, 3]), "shape"),
        (lambda w: w.add_drops(position_m="here", diameter_m=1e-3), "give numbers"),
        (lambda w: w.count_sizes([1e-3]), "two or more"),
        (lambda w: w.pane_point("none", (0, 0, 0)), "pane is 'none'"),
        (lambda w: w.record_fields("f.vtkhdf", interval_s=0), "give a time"),
        (lambda w: make(backend="gpu"), "auto, cuda, cpu"),
    ],
)
def test_misuse_is_refused_and_changes_nothing(call, message):
    world = make()
    before = world.state_hash()
    with pytest.raises(ombro.InputError, match=message):
        call(world)
    assert world.state_hash() == before


def test_a_missing_back_end_or_extra_is_named(monkeypatch):
    with pytest.raises(ombro.UnavailableError, match="CUDA cannot be used"):
        ombro.World(YARD, backend="cuda", device=99)
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match=r"extra \[pandas\]"):
        make().read().to_pandas()


def test_a_view_has_the_defaults_of_a_scenes_camera():
    world = make()
    view = ombro.View(position_m=(0, 1, 1), look_at_m=(0, 0, 0))
    assert view.exposure_s == world["cameras.down.exposure_s"]
    assert view.fov_y_deg == world["cameras.down.fov_y_deg"]
    assert "1920 by 1080" in ombro.parameters()["cameras.NAME.size_px"].help
    assert view.lens_at().size == (1920, 1080)


def test_a_trace_that_is_refused_leaves_the_keys_alone():
    world = make()
    Path("taken.vtkhdf").touch()
    with pytest.raises(ombro.InputError, match="already exists"):
        world.record_trace("taken.vtkhdf", fraction=0.01, interval_s=0.5)
    assert (world["trace.fraction"], world["trace.interval_s"]) == (None, 0.1)


@pytest.mark.parametrize(
    ("key", "value", "selector", "choice"),
    [
        ("rain.diameter_mm", 3, "rain.distribution", "fixed"),
        ("rain.gamma_shape", 5, "rain.distribution", "gamma"),
        ("wind.roughness_m", 0.2, "wind.profile", "logarithmic"),
    ],
)
def test_an_edit_that_nothing_reads_by_the_next_step_is_noted(key, value, selector, choice):
    world = make()
    usual = world[selector]
    world[key] = value
    with pytest.warns(ombro.OmbroWarning, match=f"{key} has no effect, since {selector} is"):
        world.step()

    world = make()
    for edits in [{key: value, selector: choice}, {selector: usual}]:
        for name, new in edits.items():
            world[name] = new
        world.step()
    assert not [note for note in world.notes if "no effect" in note]


def test_an_open_trace_says_that_it_keeps_its_keys():
    world = make()
    with world.record_trace("open.vtkhdf"), pytest.warns(match="holds for the next trace"):
        world["trace.interval_s"] = 0.01
