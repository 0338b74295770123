"""`ombro sweep`: its options, its grid and its table."""

import json
import os
import re

import pytest
import sweeps
from sweeps import ADD_ROOF, RATES, YARD, column, rows_of, sweep, write_roof

# Fixtures.
yard = sweeps.yard


def test_each_row_is_what_ombro_run_reports(ombro):
    wind = ("--vary", "wind.velocity_m_s=[0,0,0],[-2, 0, 1]")
    common = ("--set", "splash.model=mundo", "--duration", 0.1, "--backend", "cpu", "--threads", 1)
    result = sweep(ombro, *RATES, *wind, *common, "--seed", 7, "--seeds", 2, "--json")
    tally = {"runs": 8, "done": 8, "done_before": 0, "failed": 0, "pending": 0}
    assert json.loads(result.stdout) == {"table": "s/results.csv", **tally}
    assert "[8/8] rain.rate_mm_h=40 wind.velocity_m_s=[-2, 0, 1] seed=8 took" in result.stderr
    rows = rows_of(ombro)
    keys = ["rain.rate_mm_h", "wind.velocity_m_s", "seed"]
    assert list(rows[0])[:7] == ["run", *keys, "status", "error", "state_hash"]
    assert [[row[key] for key in keys] for row in rows] == [
        [rate, wind, seed]
        for rate in ("10", "40")
        for wind in ("[0, 0, 0]", "[-2, 0, 1]")
        for seed in "78"
    ]
    assert len({row["state_hash"] for row in rows}) == 8
    last = rows[-1]
    settings = [word for key in keys[:2] for word in ("--set", f"{key}={last[key]}")]
    report = ombro.json("run", "yard.yaml", *common, *settings, "--seed", 8)
    assert last["state_hash"] == report["state_hash"]
    assert float(last["gauges.open.rate_mm_h"]) == report["gauges"]["open"]["rate_mm_h"] > 0
    assert {name: float(last[f"water_m3.{name}"]) for name in report["water_m3"]} == report[
        "water_m3"
    ]
    assert (last["wind_m_s.0"], last["impacts.all"]) == ("-2", str(report["impacts"]["all"]))
    assert not [name for name in last if "wall_s" in name or name in ("device", "threads")]
    folder = ombro.folder / "s/runs" / last["run"]
    kept = json.loads((folder / "run.json").read_text())["report"]
    assert (kept["gauges"], kept["threads"]) == (report["gauges"], 1)
    assert ombro.json("run", folder / "scene.yaml")["state_hash"] == report["state_hash"]


@pytest.mark.parametrize("source", ["roof.obj", "rain.csv"])
def test_what_a_bare_file_leaves_open_stays_open(ombro, source):
    """A model's ground is put under it, and a record gives the duration."""
    write_roof(ombro, "roof", y=3)
    (ombro.folder / "rain.csv").write_text("time_s,rate_mm_h\n0,5\n0.2,9\n0.4,7\n")
    small = ["--set", "sim.max_particles=20000", "--set", "ground.water=false"]
    small += ["--duration", "0.1"] if source == "roof.obj" else []
    sweep(ombro, *small, source=source)
    assert column(ombro, "state_hash") == [ombro.json("run", source, *small)["state_hash"]]


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("air.temperature_c=-0.3..0.1:0.1", ["-0.3", "-0.2", "-0.1", "0", "0.1"]),
        ("rain.rate_mm_h=100..1:x10, 1e1,3..2", ["100", "10", "1", "3", "2"]),
        (
            "wind.velocity_m_s=[0..1,0,2..5:2],1 0 2",
            ["[0, 0, 2]", "[0, 0, 4]", "[1, 0, 2]", "[1, 0, 4]"],
        ),
        ("rain.rate_mm_h=0,5, 0.25", ["0", "5", "0.25"]),
        ("rain.rate_mm_h=0,1,5, 10", ["0", "1", "5", "10"]),
        ("catch.size_edges_mm=[1,2.50],1..2", ["[1, 2.5]", "[1]", "[2]"]),
        ("splash.model=None,bai_gosman", ["none", "bai-gosman"]),
        ("ground.water=no,null", ["false", "null"]),
    ],
)
def test_values_have_one_spelling(ombro, given, values):
    sweep(ombro, "--vary", given, "--duration", 0, "--jobs", 2)
    assert column(ombro, given.partition("=")[0]) == values


def test_built_in_materials_and_those_of_models_need_no_item(ombro):
    write_roof(ombro, "a")
    varied = ["--vary=materials.metal.porosity=0.1", "--vary=model_materials.top.material=metal"]
    sweep(ombro, "--set=objects.roof.model=a.obj", *varied)


def test_panes_are_surfaces_enough_for_fields(ombro):
    (ombro.folder / "air.yaml").write_text(re.sub("objects: .*", "", YARD))
    assert "has no surface" in sweep(ombro, "--keep=fields", source="air.yaml", status=2).stderr
    sweep(ombro, "--keep=fields", "--set=panes.p.center_m=0,0.5,0", source="air.yaml")
    assert list(ombro.folder.rglob("fields.vtkhdf"))


def test_text_stays_text(ombro):
    names = ['=1+1, "wet"', "$(touch made); é"]
    scene = {"base": "yard.yaml", "materials": [{"name": name, "like": "metal"} for name in names]}
    (ombro.folder / "odd.json").write_text(json.dumps(scene | {"gauges": [{"name": 'a,"b"'}]}))
    materials = 'objects.slab.material="=1+1, ""wet""",$(touch made); é'
    sweep(ombro, "--vary", materials, "--vary", "ground.cell_m=0.05", source="odd.json")
    assert column(ombro, "objects.slab.material") == ["'" + names[0], names[1]]
    assert column(ombro, 'gauges.a,"b".area_m2') == ["1", "1"]
    assert column(ombro, "report.ground.cell_m") == column(ombro, "ground.cell_m")
    assert not list(ombro.folder.rglob("made"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--vary", "rain.rate_mm_h"], "write KEY=A,B,C"),
        (["--vary", "rain.rate_mmh=1"], "did you mean 'rain.rate_mm_h'"),
        (["--vary", "rain.rate_mm_h=1,2,9999"], "is 9999; give a value from 0 to 2000"),
        (["--vary", "rain.rate_mm_h=1,"], "has no value"),
        (["--vary", "rain.rate_mm_h=0:10:2"], "For a range, write FIRST..LAST:STEP"),
        (["--vary", "rain.rate_mm_h=0..9:0"], "leads nowhere"),
        (["--vary", "rain.rate_mm_h=0..9:x2"], "leads nowhere"),
        (["--vary", "rain.rate_mm_h=0..0.5"], "first step passes its end"),
        (["--vary", "rain.rate_mm_h=0..9:1e-300"], "more values than the 100000 runs"),
        (["--vary", "rain.rate_mm_h=1..2000", "--seeds", 51], "the grid has 102000 runs"),
        (["--vary", "rain.rate_mm_h=0,5, 1,5, 10"], "has '0,5', which may be one number"),
        (["--vary", "wind.gust_m_s=0,05,0,1"], "has '0,05', which may be one number"),
        (["--vary", "rain.rate_mm_h=10,100,1,000"], "has '1,000', which may be one number"),
        (["--vary", "wind.velocity_m_s=5,0,0"], "give 3 numbers"),
        (["--vary", 'objects.slab.material="metal'], "quote that does not end"),
        (["--vary", "objects.slab.material=metal,mettle"], "with objects.slab.material=mettle: "),
        (["--vary", "objects.slap.scale=1,2"], "check the spelling of its name"),
        (["--vary", "rain.min_diameter_mm=1..7:0.1"], "leaves no sizes"),
        (["--vary", "gauges.opn.size_m=[1,1]"], "no 'opn' among its gauges (open)"),
        (["--vary", "materials.concret.porosity=0"], "no 'concret' among its materials"),
        (["--vary", "model_materials.tpo.material=metal"], "with model_materials.tpo.material="),
        ([*ADD_ROOF, "--vary", "objects.roof.model=gone.obj"], "gone.obj: cannot read it"),
        ([*RATES, "--set", "rain.rate_mm_h=5"], "so --set would have no effect"),
        (["--duration", 1, "--vary", "sim.duration_s=1,2"], "so --duration would have no effect"),
        (["--vary", "sim.seed=1,2"], "with --seeds"),
        ([*RATES, *RATES], "comes twice"),
        (["--seeds", 0], "--seeds is '0'"),
        (["--seeds", 2, "--seed", 2**53 - 1], "lower --seed"),
        (["--jobs", 0], "--jobs is '0'"),
        (["--device", "0,x"], "--device is '0,x'"),
        (["--backend", "cuda", "--device", 99], "CUDA cannot be used"),
        (["--keep", "trace,drops"], "--keep has 'drops'"),
        (["--keep", "trace", "--keep", "none"], "give one or the other"),
        (["--keep", "disdrometers"], "no run can write disdrometers, since the scene has none"),
        (["--keep", "fields", "--set", "ground.water=false"], "since ground.water is false"),
        (["--keep", "fields", "--vary", "ground.water=no"], "since ground.water is false"),
        (["--save-scene", "a.yaml"], "unknown option"),
        (["--out", "table.csv"], "a sweep is a folder"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(ombro, words, message):
    assert message in sweep(ombro, *words, status=2).stderr
    assert os.listdir(ombro.folder) == ["yard.yaml"]


def test_it_needs_a_folder_and_a_scene(ombro):
    assert "needs --out" in ombro("sweep", "yard.yaml", status=2).stderr
    ombro("run", "yard.yaml", "--snapshot", "yard.h5")
    assert "not from a snapshot" in sweep(ombro, source="yard.h5", status=2).stderr
