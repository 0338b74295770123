"""Virtual disdrometers, and runs that follow a record."""

import math

import pandas as pd
import pytest

SITE = """
domain: {min_m: [-1, 0, -1], max_m: [1, 0.2, 1]}
splash: {model: none}
disdrometers: [{name: "=mast, 1", center_m: [0, 0.1, 0], size_m: [2, 2]}]
"""
STORM = "time_s,rate_mm_h\n1,0\n2,90\n3,30\n4,0\n"


@pytest.fixture
def site(ombro):
    (ombro.folder / "site.yaml").write_text(SITE)
    (ombro.folder / "storm.csv").write_text(STORM)
    return ombro


@pytest.mark.parametrize(("wind_m_s", "particles"), [(0, 100000), (4, 1000)])
def test_drops_of_one_size_give_the_figures_of_their_formulas(site, wind_m_s, particles):
    """At 2.2 mm, Gunn and Kinzer measured 6.90 m/s."""
    diameter_mm, fall_m_s, rate_mm_h = 2.2, 6.90, 1000
    settings = [f"rain.rate_mm_h={rate_mm_h}", "rain.distribution=fixed", "rain.diameter_mm=2.2"]
    settings += [f"wind.velocity_m_s={wind_m_s},0,0", f"sim.max_particles={particles}"]
    words = [f"--set={setting}" for setting in settings]
    report = site.json("run", "site.yaml", *words, "--disdrometers=r.csv", "--duration=2.5")
    assert (report["particles"]["rain_weight"] > 1) == (particles == 1000)
    per_m3 = rate_mm_h * 1e6 / 3600 / (math.pi / 6 * diameter_mm**3) / fall_m_s
    expected = {
        "rate_mm_h": rate_mm_h,
        "kinetic_energy_j_m2_h": 0.9982 * rate_mm_h * (fall_m_s**2 + wind_m_s**2) / 2,
        "water_g_m3": 998.2 * rate_mm_h / 3600 / fall_m_s,
        "mean_diameter_mm": diameter_mm,
        "n_2.125": per_m3 / 0.25,
        "v_2.125": fall_m_s,
    }
    rows = pd.read_csv(site.folder / "r.csv")
    assert list(rows["end_s"]) == [1, 2, 2.5]
    assert set(rows["disdrometer"]) == {"'=mast, 1"}
    assert rows["drops"].sum() == report["disdrometers"]["=mast, 1"]["drops"]
    assert rows["n_1.875"].sum() == 0
    assert rows["v_1.875"].isna().all()
    assert dict(rows[list(expected)].mean()) == pytest.approx(expected, rel=0.025)
    dbz = 10 * math.log10(per_m3 * diameter_mm**6)
    assert list(rows["reflectivity_dbz"]) == pytest.approx([dbz] * 3, abs=0.15)


def test_splash_counts_only_where_it_is_asked_for(site):
    settings = ["splash.model=bai-gosman", "objects.floor.shape=plane", "objects.floor.wet=true"]
    settings += ["disdrometers.all.center_m=0,0.1,0", "disdrometers.all.size_m=2,2"]
    words = [f"--set={setting}" for setting in [*settings, "disdrometers.all.splash=true"]]
    found = site.json("run", "site.yaml", *words, "--duration=0.5")["disdrometers"]
    assert found["=mast, 1"]["counts"][1] == 0 < found["all"]["counts"][1]


def test_the_rain_follows_a_gauges_rows_and_then_stops(site):
    words = ["site.yaml", "--set=rain.record=storm.csv", "--disdrometers=r.csv"]
    assert site.json("run", *words[:2])["time_s"] == 4
    assert "rain.rate_mm_h follows storm.csv" in site("run", *words[:2]).stderr
    report = site.json("run", *words, "--set=rain.record_end=0:00:02.5", "--duration=4")
    rows = pd.read_csv(site.folder / "r.csv")
    assert list(rows["record_mm_h"]) == [0, 90, 15, 0]
    assert list(rows["rate_mm_h"]) == pytest.approx([0, 90, 15, 0], abs=4)
    assert rows["rate_mm_h"].sum() == pytest.approx(105, rel=0.03)
    assert report["record"]["so_far_mm"] == pytest.approx(105 / 3600)


def test_a_resumed_record_ends_where_it_would_have_and_keeps_to_its_rows(site):
    site("run", "site.yaml", "--set=rain.record=storm.csv", "--duration=2.7", "--snapshot=s.h5")
    assert site.json("run", "s.h5", "--disdrometers=r.csv")["time_s"] == pytest.approx(4)
    assert list(pd.read_csv(site.folder / "r.csv")["end_s"]) == [3, 4]


def test_a_trace_replays_with_its_record_and_with_no_other(site):
    words = ["--set=rain.record=storm.csv", "--trace=t.vtkhdf", "--trace-interval=0.5"]
    whole = site.json("run", "site.yaml", *words, "--save-scene=saved.yaml")
    site("run", "saved.yaml", "--duration=1.5", "--snapshot=s.h5")
    (site.folder / "storm.csv").write_text(STORM + "5,70\n6,0\n")
    assert site.json("run", "t.vtkhdf")["replay"]["frames_matched"] == 9
    assert site.json("run", "s.h5", "--duration=2.5")["state_hash"] == whole["state_hash"]
    refusal = site("run", "s.h5", "--set=rain.rate_mm_h=3", status=2).stderr
    assert "follows rain.record" in refusal
    (site.folder / "storm.csv").write_text(STORM.replace("90", "91"))
    for saved in ["t.vtkhdf", "s.h5"]:
        assert "other rain than rain.record" in site("run", saved, status=2).stderr
    (site.folder / "storm.csv").unlink()
    assert "set rain.record to where it is" in site("run", "s.h5", status=2).stderr


def test_readings_need_a_disdrometer_and_spare_the_record(site):
    assert "no disdrometer" in site("run", "gauge", "--disdrometers=r.csv", status=2).stderr
    words = ["site.yaml", "--set=rain.record=storm.csv", "--force"]
    for option in ["--disdrometers", "--trace", "--save-scene"]:
        assert "is also the" in site("run", *words, option, "storm.csv", status=2).stderr
    assert (site.folder / "storm.csv").read_text() == STORM
    assert not (site.folder / "r.csv").exists()
