"""`ombro bench`: every case at a tiny size. No test here depends on how long anything takes."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
TINY = ["--backend=cpu", "--scale=0.002", "--repeats=3", "--duration=0.05"]
BARE = {"DISPLAY": "", "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"}
SMALL_STREET = ["--scale=0.01", "--duration=0.1"]
PLAIN = ["--size=64x36", "--repeats=1", "--set=render.quality=low"]


def bench(ombro, *words, **options):
    return ombro.json("bench", *TINY, *words, **options)["cases"]


def passed(case):
    return {check["name"] for check in case["checks"] if check["passed"]}


def test_help_lists_every_case_and_each_has_a_test(ombro):
    names = re.findall(r'\.name = "(.*)"', (ROOT / "benchmarks/cases.c").read_text())
    listed = ombro("bench", "--help").stdout
    assert len(names) > 20
    for name in names:
        assert re.search(rf"(^ +|, ){name}\b", listed, re.M)
        assert f'"{name}"' in Path(__file__).read_text()


def test_steps_are_checked_and_then_held_against_the_floor(ombro):
    names = ["gauge", "gusts", "eddies", "few", "billion", "cores"]
    cases = bench(ombro, *names, "--threads=2", env=BARE)
    for case in cases:
        assert {"hash", "water"} <= passed(case)
        assert case["targets"] == []
        assert case["splash_model"] == "none"
        assert case["impacts_per_step"] > 0
        assert {"emit", "advance", "collide", "splash"} < set(case["stages"])
        for times in [case["step"], *case["stages"].values()]:
            assert 0 <= times["p10_s"] <= times["median_s"] <= times["p90_s"]
        floor = 52 * case["particles"]["airborne"] / case["copy_bytes_per_s"]
        assert case["time_over_floor"] == pytest.approx(case["step"]["median_s"] / floor)
        assert case["memory_bytes"] > 40 * case["particles"]["airborne"]
    billion, cores = cases[4:]
    assert billion["particles"]["capacity"] == 40000
    assert billion["baseline"]["particles"]["capacity"] == 10000
    assert billion["drop_cost_over_baseline"] == pytest.approx(
        billion["baseline"]["drop_steps_per_s"] / billion["drop_steps_per_s"]
    )
    assert [cores["threads"], cores["baseline"]["threads"]] == [2, 1]
    assert cores["state_hash"] == cores["baseline"]["state_hash"]
    assert cores["parallel_efficiency"] == pytest.approx(
        cores["baseline"]["step"]["median_s"] / cores["step"]["median_s"] / 2
    )


def test_a_resolved_drop_is_timed_by_its_neighbours(ombro):
    large, small = bench(
        ombro, "resolved", "resolved-small", "--scale=0.3", "--duration=2e-5", env=BARE
    )
    assert large["resolved"]["particles"] == pytest.approx(
        10 * small["resolved"]["particles"], rel=0.02
    )
    for case in (large, small):
        assert {"hash", "water"} <= passed(case)
        steps = case["resolved"]["particles"] * case["resolved"]["substeps"]
        assert case["particle_steps_per_s"] == pytest.approx(steps / case["step"]["median_s"])
        # A ball with a radius of three spacings holds 113, and fewer at a surface.
        assert 60 < case["mean_neighbors"] < 113
        assert case["interactions_per_s"] == pytest.approx(
            case["particle_steps_per_s"] * case["mean_neighbors"]
        )


def test_collisions_are_held_against_the_same_rain_without_them(ombro):
    for case in bench(ombro, "collisions", "collisions-small", env=BARE):
        assert {"hash", "water", "collisions"} <= passed(case)
        assert "collisions" not in case["baseline"]
        step, without = case["step"], case["baseline"]["step"]
        assert case["cost_s"] == pytest.approx(step["mean_s"] - without["mean_s"])
        assert case["particle_steps_per_s"] == pytest.approx(
            case["particles"]["airborne"] / step["median_s"]
        )
        assert 1 < case["mean_neighbors"] < 20


@pytest.mark.long
@pytest.mark.slow
def test_the_cases_of_many_triangles_have_them(ombro):
    triangles, grid = bench(
        ombro, "triangles", "grid", *SMALL_STREET, "--set=sim.triangle_pieces=2"
    )
    street = triangles["baseline"]
    assert "ground" not in street
    assert triangles["collision_triangles"] == pytest.approx(
        2 * street["collision_triangles"], abs=2
    )
    assert triangles["impacts_per_step"] == pytest.approx(street["impacts_per_step"], rel=0.1)
    assert 0 < grid["grid_wall_s"] < grid["making"]["median_s"]


@pytest.mark.long
@pytest.mark.slow
def test_the_streets_cases_differ_from_their_baselines_as_they_say(ombro):
    street, ground, spin_up = bench(ombro, "street", "ground", "spin-up", *SMALL_STREET)
    (triangles,) = bench(ombro, "triangles", *SMALL_STREET, "--set=sim.triangle_pieces=2")
    assert "ground" not in street | ground["baseline"]
    assert triangles["baseline"]["collision_triangles"] == street["collision_triangles"]
    assert ground["ground"]["columns"] > 0
    assert ground["cost_s"] == pytest.approx(
        ground["step"]["mean_s"] - ground["baseline"]["step"]["mean_s"], abs=1e-9
    )
    assert "soaking" in passed(spin_up)
    assert 0 < spin_up["ground"]["spin_up_wall_s"] < spin_up["making"]["median_s"]


def test_glass_counts_particle_steps(ombro):
    sph, pane = bench(ombro, "sph", "pane", "--scale=0.024", "--duration=0.03")
    assert sph["glass"]["particles"] == 480
    assert 25 < sph["mean_neighbors"] < 40
    steps = 480 * sph["dt_s"] / sph["glass"]["dt_s"]
    assert sph["particle_steps_per_s"] == pytest.approx(steps / sph["step"]["median_s"])
    assert pane["sixtieth_s"] == pytest.approx(pane["step"]["median_s"] / 0.6)


def test_a_trace_is_held_against_the_disk_and_leaves_no_file(ombro, tmp_path):
    (case,) = bench(ombro, "trace", "--scale=0.02", "--out=disk")
    assert case["trace_bytes"] > 41 * 3 * 0.009 * case["particles"]["airborne"]
    assert case["speed_disk_allows"] / case["speed_kept"] == pytest.approx(
        case["disk_bytes_per_s"] / case["trace_bytes_per_s"]
    )
    assert [path.name for path in tmp_path.rglob("*")] == ["disk"]


@pytest.mark.long
def test_a_storm_neither_leaks_nor_drifts(ombro):
    (case,) = bench(ombro, "storm", "--scale=0.02")
    assert "drift" in passed(case)
    assert case["storm_s"] == pytest.approx(72)
    assert [sample["imbalance_m3"] for sample in case["samples"]] == [0] * 12
    assert case["gauged_mm"] == pytest.approx(case["rainfall_mm"], rel=0.15)
    assert case["world_growth_bytes"] == 0
    # The log of 360 edits and the samples themselves.
    assert case["heap_growth_bytes"] < 2**17


@pytest.mark.long
@pytest.mark.parametrize(
    "name",
    [
        "draw",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("night", "window", "whole", "drive", "drive-thinned", "walk")
        ),
    ],
)
def test_frames_are_timed_by_pass(ombro, name):
    (case,) = bench(ombro, name, "--scale=0.05", *PLAIN)
    assert case["streaks"] > 0
    assert case["frame"]["median_s"] > 0
    assert {"depth", "streaks"} < set(case["passes"])
    assert ("glass" in case) == (name in {"window", "whole", "drive", "drive-thinned"})
    assert ("impacts_per_step" in case) == (name != "draw")


@pytest.mark.slow
def test_ripples_are_timed_against_a_lake_without(ombro):
    small = ["--set=domain.min_m=[-1, 0, -5]", "--set=domain.max_m=[1, 2, -2]"]
    (ripples,) = bench(ombro, "ripples", "--scale=0.02", "--duration=0.1", "--size=96x54", *small)
    assert ripples["ripples"]["live"] > 0
    assert ripples["baseline"]["ripples"]["born"] == 0
    assert ripples["ripples_in_view"] > 0
    assert ripples["cost_s"] >= ripples["passes"]["ripples"]["median_s"] > 0


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "figure", "words"),
    [
        ("by-drops", lambda case: case["particles"]["airborne"], ["--scale=0.02"]),
        pytest.param(
            "by-triangles", lambda case: case["collision_triangles"], [], marks=pytest.mark.slow
        ),
        pytest.param(
            "by-lights",
            lambda case: case["lights"],
            ["--scale=0.05", *PLAIN],
            marks=pytest.mark.slow,
        ),
        ("by-particles", lambda case: case["glass"]["particles"], ["--scale=0.03"]),
    ],
)
def test_a_sweep_grows_and_is_plotted(ombro, tmp_path, name, figure, words):
    sizes = [figure(case) for case in bench(ombro, name, "--out=a/plots", *words)]
    assert sizes == sorted(sizes)
    assert sizes[-1] > 3 * sizes[0]
    plot = ElementTree.parse(tmp_path / "a/plots" / f"{name}.svg").getroot()
    assert "by its" in "".join(plot.itertext())
    assert "--force" in ombro("bench", name, "--out=a/plots", status=2).stderr


def test_what_the_machine_lacks_is_skipped_and_fails_only_by_name(ombro, tmp_path):
    bare = BARE | {"PATH": str(tmp_path)}
    assert "no OpenGL" in ombro("bench", "draw", *TINY, env=bare, status=1).stderr
    assert "has no torch" in ombro("bench", "torch", *TINY, env=bare, status=1).stderr


def test_torch_is_held_against_the_same_floor(ombro, tmp_path):
    """A stand-in for Python takes the request and answers as the baseline's script does."""
    python = tmp_path / "python3"
    python.write_text(
        f"#!{sys.executable}\nimport ast, json, sys\nast.parse(sys.argv[2])\n"
        "asked = sys.argv[3] != 'cpu' and json.loads(sys.argv[3])\n"
        "print(json.dumps({'version': '2', 'speed_error': 0, 'steps_s': [asked['drops'] / 1e6]}"
        " if asked else [1]))\n"
    )
    python.chmod(0o755)
    (case,) = bench(ombro, "torch", env={"PATH": str(tmp_path)})
    assert case["drop_steps_per_s"] == pytest.approx(1e6)
    assert case["floor_s"] == pytest.approx(52 * 16000 / case["copy_bytes_per_s"])


@pytest.mark.long
def test_quick_runs_four_cases_as_a_table(ombro):
    text = ombro("bench", "--quick", *TINY, env=BARE).stdout
    assert re.findall(r"^(\S+): ", text, re.M) == ["gauge", "few", "street", "sph"]
    assert text.count("x the floor") == 3
    assert text.count("impacts and") == 4
    assert "neighbours" in text


@pytest.mark.slow
def test_all_adds_the_storm_and_the_sweeps(ombro):
    command = ombro.command("bench", "--all", "--json", *TINY, "--duration=0.01", "--repeats=1")
    result = subprocess.run(
        command, cwd=ombro.folder, env=os.environ | BARE, capture_output=True, check=False
    )
    cases = json.loads(result.stdout)["cases"]
    assert {"gauge", "storm"} <= {case["name"] for case in cases}
    assert any("sweep" in case for case in cases)


def test_wrong_results_are_not_timed(ombro):
    roof = ["shape=plane", "size_m=4,40", "position_m=0,1,0"]
    settings = [f"--set=objects.roof.{setting}" for setting in roof]
    result = ombro("bench", "gauge", "--scale=0.05", "--backend=cpu", *settings, status=1)
    assert "was not timed: gauge" in result.stderr
    assert "floor" not in result.stdout


def old_results(median_s, low_s, high_s):
    step = {"count": 50, "median_s": median_s, "p10_s": low_s, "p90_s": high_s}
    case = {"name": "few", "step": step}
    return json.dumps(
        {"format_version": 1, "device": "Babbage's é", "cases": [case]},
        indent=1,
        ensure_ascii=False,
    )


@pytest.mark.parametrize(
    ("times", "verdict", "encoding"),
    [
        ((900, 800, 1000), "faster", "utf-8"),
        ((1e-12, 1e-12, 1e-12), "slower", "utf-8-sig"),
        ((900, 1e-12, 1000), "same", "utf-16"),
    ],
)
def test_compare_marks_only_what_is_beyond_the_noise(ombro, tmp_path, times, verdict, encoding):
    (tmp_path / "old.json").write_text(old_results(*times), encoding=encoding, newline="\r\n")
    gauge, few = bench(ombro, "gauge", "few", "--compare=old.json")
    assert gauge["changes"] == []
    assert [(change["name"], change["verdict"]) for change in few["changes"]] == [("step", verdict)]
    assert few["differs_in"] == "particles.airborne"
    run = ombro("bench", "few", *TINY, "--compare=old.json")
    assert "another device, Babbage's é" in run.stderr
    assert ("* step" in run.stdout) == (verdict != "same")


def test_compare_reads_what_json_printed_and_the_kept_results(ombro, tmp_path):
    (tmp_path / "old.json").write_text(ombro("bench", "few", *TINY, "--json").stdout)
    (few,) = bench(ombro, "few", "--compare=old.json")
    assert "differs_in" not in few
    assert {"step", "advance"} <= {change["name"] for change in few["changes"]}
    for path in (ROOT / "benchmarks/results").glob("*.json"):
        assert "changes" in bench(ombro, "few", f"--compare={path}")[0]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        (None, "cannot open it"),
        ("", "old.json:1"),
        ('{"format_version": 1,\n "cases": [', "old.json:2"),
        ('{"steps": 3}', "holds no results"),
        ("[]", "holds no results"),
        ('{"format_version": 2, "cases": []}', "upgrade Ombro"),
        (" " * 17_000_000, "limit of 16 MiB"),
    ],
    ids=range(7),
)
def test_compare_refuses_other_files_before_it_times_anything(ombro, tmp_path, text, part):
    if text is not None:
        (tmp_path / "old.json").write_text(text)
    result = ombro("bench", "--compare=old.json", status=2)
    assert part in result.stderr
    assert result.stdout == ""


@pytest.mark.long
def test_photos_go_from_files_to_files_and_leave_none(ombro):
    words = ["--size=62x19", "--set=render.max_streaks=5000", "--backend=cpu", "--scale=0.5"]
    cases = ombro.json("bench", "augment", "augment-set", *words, env={"TMPDIR": "."})["cases"]
    for case in cases:
        assert passed(case) == {"photos"}
        assert case["photos"] == case["frame"]["count"] == 6
        assert 1 / case["frames_per_s"] >= case["frame"]["mean_s"] > 0
        assert case["resident_bytes"] > case["written_bytes"] > 62 * 19
    assert not list(ombro.folder.iterdir())


def test_maps_and_records_are_checked_timed_and_leave_no_files(ombro):
    words = ["--backend=cpu", "--set=catch.target_error=0.2", "--set=catch.size_edges_mm=1"]
    maps, records = ombro.json(
        "bench", "catch", "records", "--scale=0.01", *words, env={"TMPDIR": "."}
    )["cases"]
    assert (passed(maps), passed(records)) == ({"reference", "pattern"}, {"totals"})
    assert maps["slowest_case_s"] == max(wind["case_s"] for wind in maps["winds"])
    assert all(0 < wind["windward_s"] <= wind["case_s"] for wind in maps["winds"])
    assert 0 < maps["windward_error"] <= 0.2
    assert [load["records"] for load in records["loads"]] == [1314, 5256] * 2
    assert not list(ombro.folder.iterdir())
