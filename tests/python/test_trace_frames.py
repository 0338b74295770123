"""A trace as pandas frames: against the world that wrote it, h5py and the CSV export."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from small_worlds import FAR, FAR_M, PANE, VACUUM, make

import ombro


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Frames at 0, 0.1, 0.2 and 0.3 s, with an edit on the way; and the world at the end."""
    path = tmp_path_factory.mktemp("trace") / "yard é.vtkhdf"
    with make(changes={"rain.rate_mm_h": 5}) as world:
        with world.record_trace(path) as writer:
            world.run(0.15)
            world["rain.rate_mm_h"] = 8
            world.run(0.15)
        assert (writer.fraction, writer.expected_bytes > 0) == (1, True)
        with ombro.Trace(path) as trace:
            yield trace, world


def by_id(frame):
    return frame.sort_values("id", ignore_index=True)


def test_a_frame_is_what_the_world_held(run):
    trace, world = run
    assert trace.times_s == pytest.approx([0, 0.1, 0.2, 0.3])
    assert (len(trace), trace.frame_at(0.25), "4 frames" in repr(trace)) == (4, 2, True)
    last = trace.read_pandas(frame=-1)
    assert set(zip(last.pop("time_s"), last.pop("frame"), strict=True)) == {(world.time_s, 3)}
    pd.testing.assert_frame_equal(by_id(last), by_id(world.read().to_pandas()), check_exact=True)
    assert trace.read_pandas("frames")["state_hash"].iloc[-1] == world.state_hash()


def test_impacts_are_the_files_and_the_reports(run):
    trace, world = run
    impacts = trace.read_pandas("impacts")
    with h5py.File(trace.path) as file:
        assert np.array_equal(impacts["time_s"], file["ombro/impacts/time"])
        assert np.array_equal(impacts["velocity_z_m_s"], file["ombro/impacts/velocity"][:, 2])
    counts = impacts["outcome"].value_counts().to_dict()
    assert counts == {name: world.measure(f"impacts.{name}") for name in counts}
    assert set(impacts["object"]) == {"floor"}


@pytest.mark.parametrize("table", ["drops", "impacts"])
@pytest.mark.parametrize(
    ("start", "end"), [(0.1, 0.3), (0.05, 0.15), (None, 0.1), (0.21, 0.22), (9, None)]
)
def test_a_range_of_time_has_both_ends(run, table, start, end):
    whole = run[0].read_pandas(table)
    inside = whole[whole["time_s"].round(9).between(start or 0, end or 99)].reset_index(drop=True)
    pd.testing.assert_frame_equal(run[0].read_pandas(table, start_s=start, end_s=end), inside)


def test_columns_and_ids_are_chosen(run):
    trace, _ = run
    whole = trace.read_pandas()
    names = [
        "diameter_m",
        "position_y_m",
        "time_s",
        "velocity_x_m_s",
        "velocity_y_m_s",
        "velocity_z_m_s",
    ]
    chosen = trace.read_pandas(columns=["diameter", "position_y_m", "time_s", "velocity"])
    pd.testing.assert_frame_equal(chosen, whole[names])
    ids = whole["id"].iloc[[0, 500, -1]]
    pd.testing.assert_frame_equal(
        trace.read_pandas(ids=ids), whole[whole["id"].isin(ids)].reset_index(drop=True)
    )
    assert trace.read(frame=0, columns=["position"])["position"].shape == (
        (whole["frame"] == 0).sum(),
        3,
    )


def test_a_replay_repeats_the_run_and_shows_its_frames(run):
    trace, world = run
    assert [(edit["step"], edit["key"]) for edit in trace.edits()] == [(15, "rain.rate_mm_h")]
    assert [trace.scene(frame)["rain.rate_mm_h"] for frame in (None, 1, 2)] == [5, 5, 8]
    assert ombro.Scene(trace.path) == trace.scene()
    with make(trace.path) as replay:
        with replay.record_trace("fine.vtkhdf", interval_s=0.05):
            replay.run()
        replay.finish_edits()
        progress = replay.replay_progress()
        assert replay.state_hash() == world.state_hash()
        assert (progress.frames_matched, progress.difference_s) == (4, None)
        assert len(ombro.Trace("fine.vtkhdf")) == 7
        trace.show(1, replay)
        assert replay.time_s == pytest.approx(0.1)
        assert sorted(replay.read()["id"]) == sorted(trace.read_pandas(frame=1)["id"])


@pytest.mark.parametrize("table", ["drops", "impacts"])
def test_an_export_reads_as_the_frame(run, table):
    trace, _ = run
    result = trace.export(Path("out.csv"), table=table, start_s=0.2)
    expected = trace.read_pandas(table, start_s=0.2)
    found = pd.read_csv("out.csv", dtype=expected.dtypes.to_dict(), float_precision="round_trip")
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    assert result["rows"] == len(expected)
    with pytest.raises(ombro.InputError, match="already exists"):
        trace.export("out.csv")
    assert trace.export("out.csv", columns=["id", "diameter"], force=True)["rows"] == len(
        trace.read_pandas()
    )


def test_far_from_zero_positions_are_the_worlds_own():
    with make(FAR, VACUUM) as world, world.record_trace("far.vtkhdf"):
        world.add_drops(position_m=np.add(FAR_M, (0.123456, 0.05, 0)), diameter_m=2e-4)
        world.run(0.2)
    (impact,) = ombro.Trace("far.vtkhdf").read_pandas("impacts").itertuples()
    assert (impact.position_x_m, impact.position_y_m) == pytest.approx(
        (500000.123456, 300), abs=1e-5
    )


def test_glass_has_its_tables():
    with make(PANE) as world, world.record_trace("pane.vtkhdf"):
        (id,) = world.add_glass_drops(0, chart_m=(0.03, 0.1), volume_m3=1e-9)
        world.run(0.1)
    trace = ombro.Trace("pane.vtkhdf")
    (drop,) = trace.read_pandas("glass_drops", frame=-1, ids=id).itertuples()
    assert (drop.pane, drop.chart_across_m) == ("pane", pytest.approx(0.03, abs=1e-5))
    assert trace.read_pandas("glass_events")["kind"].tolist() == ["land"]


def splash_twice():
    """Two drops, on either side of z = 0, and so near a face that some droplets leave."""
    places = [[0.97, 0.2, 0.9], [-0.97, 0.2, -0.9]]
    with (
        make(changes={"rain.rate_mm_h": 0}) as world,
        world.record_trace("two.vtkhdf", interval_s=0.02),
    ):
        ids = world.add_drops(position_m=places, velocity_m_s=(0, -8, 0), diameter_m=4e-3)
        world.run(0.6)
    return ids


def test_following_a_drop_finds_all_of_its_splash_and_no_other():
    ids = splash_twice()
    trace = ombro.Trace("two.vtkhdf")
    lineage, drops, impacts = (
        trace.follow(ids[0]),
        trace.read_pandas(),
        trace.read_pandas("impacts"),
    )
    near = drops[drops["position_z_m"] > 0].reset_index(drop=True)
    pd.testing.assert_frame_equal(lineage.tracks.drop(columns="parent_id"), near)
    assert lineage.impacts["id"].tolist() == impacts["id"][impacts["position_z_m"] > 0].tolist()
    assert len(set(lineage.droplet_ids) - set(impacts["id"])) > 0 < len(lineage.impacts) - 1
    assert set(lineage.tracks["parent_id"]) <= {0, ids[0], *lineage.droplet_ids}
    droplet = trace.follow(lineage.droplet_ids[0])
    assert ids[0] not in set(droplet.tracks["id"])


def test_drops_whose_ids_end_alike_are_told_apart():
    ids = splash_twice()
    with ombro.Trace("two.vtkhdf") as trace:
        expected = len(trace.follow(ids[0]).tracks)
    with h5py.File("two.vtkhdf", "r+") as file:
        for name in ["VTKHDF/PointData/id", "ombro/impacts/id", "ombro/impacts/parent_id"]:
            file[name][:] = file[name][:] >> 24 << 24
    tracks = ombro.Trace("two.vtkhdf").follow(ids[0] >> 24 << 24).tracks
    assert (len(tracks), (tracks["position_z_m"] > 0).all()) == (expected, True)


def test_misuse_and_bad_files_are_refused(run):
    trace, _ = run
    Path("cut.vtkhdf").write_bytes(trace.path.read_bytes()[:5000])
    h5py.File("foreign.h5", "w").close()
    for call, message in [
        (lambda: trace.read_pandas("glass_drops"), "it has .*impacts"),
        (lambda: trace.read_pandas(columns=["mass"]), "no column 'mass'"),
        (lambda: trace.read_pandas(frame=4), "from -4 to 3"),
        (lambda: trace.read_pandas(frame=0, end_s=1), "not both"),
        (lambda: trace.read_pandas(start_s=2, end_s=1), "earlier time first"),
        (lambda: trace.follow(1), "no airborne drop"),
        (
            lambda: trace.follow(trace.read_pandas(columns=["id", "weight"]).iloc[0]["id"]),
            "is a float",
        ),
        (lambda: ombro.Trace("cut.vtkhdf"), "^cut.vtkhdf"),
        (lambda: ombro.Trace("foreign.h5"), "^foreign.h5"),
        (lambda: ombro.Trace("none.vtkhdf"), "^none.vtkhdf"),
    ]:
        with pytest.raises(ombro.InputError, match=message):
            call()


def test_a_frames_scene_has_an_edit_of_the_same_instant_only_if_that_came_first():
    with make(changes={"rain.rate_mm_h": 5}) as world:
        world["rain.rate_mm_h"] = 6
        with world.record_trace("instant.vtkhdf"):
            world["rain.rate_mm_h"] = 7
            world.run(0.1)
    with ombro.Trace("instant.vtkhdf") as trace:
        assert [trace.scene(frame)["rain.rate_mm_h"] for frame in (0, 1)] == [6, 7]


def test_arguments_of_the_wrong_kind_are_named(run):
    trace, world = run
    for call, message in [
        (lambda: world.read(["position"]), "no table"),
        (lambda: trace.read_pandas(["position"]), "no table"),
        (lambda: world.read(columns=3), "a list of names"),
        (lambda: trace.read_pandas(columns=[["id"]]), "a list of names"),
        (lambda: trace.export("never.csv", columns=[1]), "a list of names"),
        (lambda: trace.show(0, trace.path), "give World"),
    ]:
        with pytest.raises(ombro.Error, match=message):
            call()
