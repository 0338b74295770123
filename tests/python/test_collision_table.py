"""Collisions in the air, as a trace has them."""

import numpy as np
import pandas as pd
import pytest

import ombro

SCENE = """\
collisions: {enabled: true}
rain: {rate_mm_h: 1000}
domain: {min_m: [-0.25, 0, -0.25], max_m: [0.25, 1, 0.25]}
sim: {max_particles: %d, duration_s: 0.5}
ground: {water: false}
trace: {interval_s: 0.05}
objects: [{shape: plane, size_m: [0.2, 0.2]}]
"""


@pytest.fixture(scope="module")
def run(module_ombro):
    (module_ombro.folder / "scene.yaml").write_text(SCENE % 200_000, encoding="utf-8")
    report = module_ombro.json("run", "scene.yaml", "--backend=cpu", "--trace=t.vtkhdf")
    with ombro.Trace(module_ombro.folder / "t.vtkhdf") as trace:
        yield report["collisions"], trace


def test_the_rows_are_those_that_the_report_counts_and_follow_straub(run):
    report, trace = run
    rows = trace.read_pandas("collisions")
    assert len(rows) == report["all"] == report["events"] > 1000
    assert rows["outcome"].value_counts().to_dict() == {
        name: report[name] for name in ["coalesce", "separate", "oversize"]
    }
    assert rows["time_s"].is_monotonic_increasing
    large, small = (
        rows[f"{name}_m"].astype(float) ** 3 for name in ["diameter", "partner_diameter"]
    )
    kinetic = np.pi * 998.2 / 12 * large * small / (large + small) * rows["relative_speed_m_s"] ** 2
    surface = np.pi * 0.0728 * (large + small) ** (2 / 3)
    assert (large >= small).all()
    np.testing.assert_allclose(rows["efficiency"], np.exp(-1.15 * kinetic / surface), atol=1e-5)
    assert abs(report["coalesce"] - rows["efficiency"].sum()) < 2.25 * np.sqrt(len(rows))


def test_a_swallowed_drop_ends_and_the_other_grows_by_it(run):
    _, trace = run
    rows, drops = (
        trace.read_pandas("collisions"),
        trace.read_pandas(columns=["time_s", "id", "diameter_m"]),
    )
    merges = rows[rows["outcome"] == "coalesce"]
    assert (merges["merged_id"] == merges["id"]).all()
    assert (rows.drop(merges.index)["merged_id"] == 0).all()
    ends = merges.set_index("partner_id", verify_integrity=True)["time_s"]
    for table in [drops, trace.read_pandas("impacts"), rows]:
        assert not (table["time_s"] > table["id"].map(ends)).any()
    rain = drops[drops["id"] < 1 << 61].groupby("id")
    first, last = rain.first(), rain.last()
    seen = merges[merges["time_s"].between(*(merges["id"].map(t["time_s"]) for t in (first, last)))]
    gained = (seen["partner_diameter_m"] ** 3).groupby(seen["id"]).sum()
    assert len(gained) > 100
    grown = first["diameter_m"] ** 3 + gained.reindex(first.index, fill_value=0)
    np.testing.assert_allclose(last["diameter_m"] ** 3, grown, rtol=1e-5)
    swallowed = int(ends.index[0])
    assert trace.follow(swallowed).collisions["partner_id"].iloc[-1] == swallowed
    assert trace.read_pandas("collisions", ids=[swallowed])["time_s"].iloc[-1] == ends.iloc[0]


def test_export_and_inspect_have_the_table(run, module_ombro):
    report, trace = run
    assert module_ombro.json("inspect", trace.path)["collisions"] == report["events"]
    module_ombro("export", trace.path, "--table=collisions", "--out=c.csv")
    module_ombro("export", trace.path, "--out=copy.vtkhdf")
    rows, exported = trace.read_pandas("collisions"), pd.read_csv(module_ombro.folder / "c.csv")
    assert sorted(exported) == sorted(rows)
    for name in ["partner_id", "outcome"]:
        assert exported[name].tolist() == rows[name].tolist()
    with ombro.Trace(module_ombro.folder / "copy.vtkhdf") as copy:
        pd.testing.assert_frame_equal(copy.read_pandas("collisions"), rows)


def test_a_sample_keeps_each_collision_of_its_drops_with_fair_weights(run, module_ombro):
    report, trace = run
    module_ombro("run", trace.path, "--backend=cpu", "--trace=half.vtkhdf", "--trace-fraction=0.5")
    whole = trace.read_pandas("collisions")
    with ombro.Trace(module_ombro.folder / "half.vtkhdf") as half:
        rows = half.read_pandas("collisions")
    is_kept = (whole["id"] & 1 << 23 == 0) | (whole["partner_id"] & 1 << 23 == 0)
    assert rows["time_s"].tolist() == whole["time_s"][is_kept].tolist()
    assert rows["weight"].sum() == pytest.approx(report["all"], rel=0.1)


def test_thinned_splash_is_warned_of_and_the_table_can_be_left_out(module_ombro):
    (module_ombro.folder / "short.yaml").write_text(SCENE % 3000, encoding="utf-8")
    words = ["--backend=cpu", "--trace=short.vtkhdf", "--set=trace.collisions=false"]
    result = module_ombro("run", "short.yaml", *words)
    assert "collisions were of thinned particles" in result.stderr
    assert "in the air, of which" in result.stdout
    assert "collisions" not in module_ombro.json("inspect", "short.vtkhdf")


@pytest.mark.filterwarnings("ignore")
def test_a_record_is_judged_by_its_peak_and_a_snapshot_takes_a_higher_limit(tmp_path):
    rows = [f"2024-07-03 16:00:0{i},{rate}" for i, rate in enumerate([0.1, 0.1, 100, 0.1], 1)]
    (tmp_path / "rain.csv").write_text("\n".join(["time,rate_mm_h", *rows]), encoding="utf-8")
    scene = {
        "rain": {"record": str(tmp_path / "rain.csv")},
        "collisions": {"enabled": True},
        "splash": {"model": "none"},
        "sim": {"max_particles": 2000, "dt_s": 0.1},
        "domain": {"min_m": (0, 0, 0), "max_m": (4, 4, 4)},
    }
    free = ombro.World(scene, backend="cpu")
    free.run(2.5)
    peak = int(free.measure("particles.rain_weight"))
    with pytest.raises(ombro.InputError, match=f"for {peak} raindrops at 2024-07-03 16:00:03"):
        ombro.World(scene, {"collisions.max_weight": peak - 1}, backend="cpu")

    world = ombro.World(scene, {"collisions.max_weight": peak}, backend="cpu")
    world["rain.min_diameter_mm"] = 0.1
    with pytest.raises(ombro.InputError, match="max_weight"):
        world.run(2.5)
    world.save_snapshot(tmp_path / "stopped.h5")
    resumed = ombro.World(tmp_path / "stopped.h5", {"collisions.max_weight": 10**4}, backend="cpu")
    resumed.run(0.5)
    assert resumed.measure("particles.rain_weight") > peak


def test_a_disdrometers_drizzle_outweighs_its_heavier_rain_of_few_drops(tmp_path):
    header = ["YYYY-MM-DD", "hh:mm:ss", "Status", "Interval [s]", *(f"n{i}" for i in range(1, 21))]
    rows = [
        [*header, "RI [mm/h]", "RA [mm]", "RAT [mm]"],
        ["2022-01-01", "12:42:00", "", 60, *[0] * 15, 50, *[0] * 4, 0, 0, 0],
        ["2022-01-01", "12:43:00", "", 60, 2000, *[0] * 19, 0, 0, 0],
    ]
    path = tmp_path / "rd80.txt"
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    changes = {"rain.record": path, "collisions.enabled": True, "sim.max_particles": 1000}
    with pytest.raises(ombro.InputError, match=r"max_weight .* 12:43:00 of rain\.record"):
        ombro.World("gauge", changes | {"collisions.max_weight": 100}, backend="cpu")
