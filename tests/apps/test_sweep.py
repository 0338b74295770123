"""`ombro sweep`: the grid, its table, and all that can interrupt it."""

import contextlib
import csv
import json
import os
import re
import resource
import shutil
import signal
import time
from pathlib import Path

import pytest
from PIL import Image

YARD = """
rain: {rate_mm_h: 20}
domain: {min_m: [-0.5, 0, -0.5], max_m: [0.5, 1, 0.5]}
sim: {duration_s: 0.05, cpu_particles: 20000}
objects: [{name: slab, shape: box, size_m: [0.5, 0.1, 0.5], material: concrete}]
gauges: [{name: open, center_m: [0, 0.5, 0], size_m: [0.8, 0.8]}]
"""
ROOFED = "{base: yard.yaml, objects: [{name: roof, model: a.obj}]}"
ROOF = "mtllib {name}.mtl\nusemtl top\nv -1 {y} -1\nv -1 {y} 1\nv 1 {y} 0\nf 1 2 3\n"
RATES = ("--vary", "rain.rate_mm_h=10,40")
ADD_ROOF = ("--set", "objects.roof.scale=1")
# Long enough for a test to come between its runs.
STUDY = ("sweep", "yard.yaml", *RATES, "--seeds", 4, "--duration", 1.5, "--threads", 1)
ENDLESS = ("sweep", "yard.yaml", "--vary", "sim.duration_s=0.05,1e6", "--out", "s")


@pytest.fixture(autouse=True)
def yard(ombro):
    (ombro.folder / "yard.yaml").write_text(YARD)


@pytest.fixture(scope="module")
def unbroken(module_ombro):
    (module_ombro.folder / "yard.yaml").write_text(YARD)
    module_ombro(*STUDY, "--out", "s")
    return table_of(module_ombro)


def table_of(ombro, folder="s"):
    return (ombro.folder / folder / "results.csv").read_bytes()


def rows_of(ombro, folder="s"):
    with (ombro.folder / folder / "results.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def column(ombro, name, folder="s"):
    return [row[name] for row in rows_of(ombro, folder)]


def files_of(ombro):
    paths = (ombro.folder / "s").rglob("*")
    return {path: path.read_bytes() for path in paths if path.is_file()}


def sweep(ombro, *words, source="yard.yaml", **options):
    return ombro("sweep", source, "--out", "s", *words, **options)


def edit_manifest(ombro, **changes):
    path = ombro.folder / "s/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def write_roof(ombro, name, y=0.8):
    (ombro.folder / f"{name}.obj").write_text(ROOF.format(name=name, y=y))
    (ombro.folder / f"{name}.mtl").write_text("newmtl top\nKd 1 0 0\n")


def words_of(process):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/cmdline").read_text().split("\0")
    return []


def children_of(parent):
    path = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
    return [int(child) for child in path.read_text().split()]


def runs_of(parent):
    """The processes in which it is making runs."""
    return [child for child in children_of(parent) if "--save-scene" in words_of(child)]


def is_held(run):
    """Stops it, unless it has just ended."""
    with contextlib.suppress(ProcessLookupError):
        os.kill(run, signal.SIGSTOP)
    return "--save-scene" in words_of(run)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return found


@contextlib.contextmanager
def under_way(process, runs_ended):
    with process:
        try:
            for _ in range(runs_ended):
                assert any(" took " in line for line in process.stderr)
            yield process
        finally:
            process.kill()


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


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_sweep_that_is_killed_halfway_resumes_to_the_same_table(ombro, unbroken, number):
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=3) as process:
        wait_for(lambda: runs_of(process))
        process.send_signal(number)
        assert process.wait() == (1 if number == signal.SIGTERM else -number)
    assert set(column(ombro, "status")) <= {"done", "pending"}
    done = {path: path.stat().st_mtime_ns for path in ombro.folder.glob("s/runs/*/run.json")}
    assert 3 <= ombro.json("sweep", "s", "--jobs", 2)["done_before"] == len(done) < 8
    assert table_of(ombro) == unbroken
    assert {path: path.stat().st_mtime_ns for path in done} == done
    assert not list(ombro.folder.rglob(".ombro-*"))


@pytest.mark.long
def test_ranks_share_the_runs_and_may_be_killed(ombro, ranks, unbroken):
    with under_way(ranks(3).start(*STUDY, "--out", "s"), runs_ended=2) as launcher:
        os.kill(children_of(launcher)[-1], signal.SIGKILL)
        assert launcher.wait() != 0
    result = ranks(2)(*STUDY, "--out", "s", "--json")
    done_before = json.loads(result.stdout)["done_before"]
    assert 0 < done_before < 8
    assert result.stderr.count(" took ") == 8 - done_before
    assert table_of(ombro) == unbroken
    assert ranks(2)(*STUDY, "--out", "s", "--seeds", 0, status=2).stderr.count("--seeds is") == 1


def test_a_run_that_is_killed_costs_only_itself_and_is_tried_again(ombro, unbroken):
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=0) as process:
        [run] = wait_for(lambda: [run for run in runs_of(process) if is_held(run)])
        os.kill(run, signal.SIGKILL)
        assert process.wait() == 1
    [failed] = [row for row in rows_of(ombro) if row["status"] != "done"]
    assert (failed["status"], failed["state_hash"], failed["water_m3.entered"]) == (
        "failed",
        "",
        "",
    )
    assert "signal 9" in failed["error"]
    assert ombro.json(*STUDY, "--out", "s")["done_before"] == 7
    assert table_of(ombro) == unbroken


def test_values_that_fail_only_together_fail_their_runs(ombro):
    sizes = ("--vary", "rain.min_diameter_mm=0.5,3", "--vary", "rain.max_diameter_mm=2,5")
    assert "seed=1 failed: rain.min_diameter_mm leaves" in sweep(ombro, *sizes, status=1).stderr
    assert column(ombro, "status") == ["done", "done", "failed", "done"]
    assert column(ombro, "error")[2].startswith(
        "rain.min_diameter_mm leaves no sizes between 3 and 2"
    )


def test_a_second_process_is_kept_out_and_no_run_outlives_its_sweep(ombro):
    with under_way(ombro.start(*ENDLESS), runs_ended=1) as process:
        [run] = wait_for(lambda: runs_of(process))
        assert "another run is writing a sweep" in ombro(*ENDLESS, "--force", status=2).stderr
        wait_for(lambda: column(ombro, "status") == ["done", "pending"])
    wait_for(lambda: "--save-scene" not in words_of(run))


def test_jobs_run_at_once_on_their_devices(ombro):
    words = (*ENDLESS, "--seeds", 2, "--backend", "cpu", "--device", "0,3")
    with under_way(ombro.start(*words), runs_ended=2) as process:
        wait_for(lambda: len(runs_of(process)) == 2)
        commands = [words_of(run) for run in runs_of(process)]
    assert {words[words.index("--device") + 1] for words in commands} == {"0", "3"}


def test_more_values_and_seeds_extend_a_sweep_and_fewer_lose_nothing(ombro):
    sweep(ombro, "--vary", "rain.rate_mm_h=40")
    assert (
        ombro.json("sweep", "s", "--vary", "rain.rate_mm_h=10,4e1", "--seeds", 2)["done_before"]
        == 1
    )
    assert ombro.json("sweep", "s/manifest.json", "--out", "again")["done_before"] == 0
    assert table_of(ombro) == table_of(ombro, "again")
    before = rows_of(ombro)
    sweep(ombro, "--vary", "rain.rate_mm_h=40", "--seed", 2)
    assert rows_of(ombro)[0] == before[3]
    assert sorted(rows_of(ombro), key=str) == sorted(before, key=str)


def test_the_order_of_the_keys_only_orders_the_table(ombro):
    splash = ("--vary", "splash.model=none,mundo")
    sweep(ombro, *RATES, *splash)
    before = {row["run"]: row for row in rows_of(ombro)}
    assert " took " not in sweep(ombro, *splash, *RATES).stderr
    assert column(ombro, "splash.model") == ["none", "none", "mundo", "mundo"]
    assert {row["run"]: row for row in rows_of(ombro)} == before


def test_a_sweep_that_is_made_again_may_vary_what_was_set_but_not_the_reverse(ombro):
    sweep(ombro, "--set", "rain.rate_mm_h=5")
    ombro("sweep", "s", "--out", "again", *RATES)
    assert column(ombro, "rain.rate_mm_h", "again") == ["10", "40"]
    refusal = ombro("sweep", "again", "--out", "third", "--set", "rain.rate_mm_h=5", status=2)
    assert "give all its values with --vary" in refusal.stderr


def test_a_sweep_keeps_its_pool_and_makes_a_damaged_run_again(ombro):
    sweep(ombro, *RATES)
    edit_manifest(ombro, max_particles=9000)
    (ombro.folder / "s/runs" / column(ombro, "run")[1] / "run.json").write_text("")
    sweep(ombro, *RATES)
    assert column(ombro, "particles.capacity") == ["20000", "9000"]


def test_a_sweep_that_is_made_again_keeps_its_pool_only_for_the_same_reasons(ombro):
    def again(*words):
        result = ombro("sweep", "s", "--out=again", "--force", "--backend=cpu", *words)
        return column(ombro, "particles.capacity", "again"), "settled anew" in result.stderr

    sweep(ombro, "--backend=cpu")
    edit_manifest(ombro, max_particles=9000)
    assert again("--set=rain.rate_mm_h=5") == (["9000"], False)
    assert again("--set=sim.cpu_particles=7000") == (["7000"], False)
    edit_manifest(ombro, backend="cuda")
    assert again() == (["20000"], True)


def test_a_sweep_is_resumed_on_its_own_back_end(ombro):
    sweep(ombro, "--backend=cpu")
    edit_manifest(ombro, backend="cuda")
    before = files_of(ombro)
    for source in ["s", "yard.yaml"]:
        refusal = sweep(ombro, "--device=99", source=source, status=2).stderr
        assert "s was begun with --backend cuda" in refusal
        assert "CUDA cannot be used" in refusal
    refusal = sweep(ombro, "--backend=cpu", status=2).stderr
    assert "give --backend cuda" in refusal
    assert "--force" not in refusal
    assert files_of(ombro) == before


def test_another_sweep_is_refused_until_it_is_forced(ombro):
    write_roof(ombro, "a")
    write_roof(ombro, "b")
    models = (*ADD_ROOF, "--vary", "objects.roof.model=a.obj,b.obj")
    sweep(ombro, *models)
    assert column(ombro, "objects.roof.model") == ["a.obj", "b.obj"]
    assert ombro.json("sweep", "s")["done_before"] == 2
    before = files_of(ombro)

    def refusal(*words):
        message = sweep(ombro, *models, *words, status=2).stderr
        assert "s holds another sweep" in message
        return message

    assert "'duration_s: 0.05' where this one's has 'duration_s: 1'" in refusal("--duration", 1)
    assert "where this one varies objects.roof.model, rain.rate_mm_h" in refusal(*RATES)
    for name, old, new, message in [
        ("yard.yaml", "concrete", "metal", "metal"),
        ("b.obj", "0.8", "0.7", "b.obj was changed"),
        ("a.mtl", "Kd", "Ks", "a.mtl was changed"),
        ("s/manifest.json", '"ombro_version": "', '"ombro_version": "0.0.', "of Ombro 0.0."),
    ]:
        path = ombro.folder / name
        text = path.read_text()
        path.write_text(text.replace(old, new))
        assert message in refusal()
        path.write_text(text)
    assert files_of(ombro) == before
    (ombro.folder / "s/runs/notes.txt").write_text("mine")
    sweep(ombro, "--force")
    assert sorted(os.listdir(ombro.folder / "s/runs")) == [*column(ombro, "run"), "notes.txt"]


def test_a_sweep_grows_by_the_scenes_own_model_and_minds_no_texture(ombro):
    for name in "ab":
        write_roof(ombro, name)
    (ombro.folder / "b.mtl").write_text("newmtl top\nmap_Kd b.png\n")
    Image.new("RGB", (2, 2), "red").save(ombro.folder / "b.png")
    (ombro.folder / "roofed.yaml").write_text(ROOFED)
    sweep(ombro, "--vary", "objects.roof.model=b.obj", source="roofed.yaml")
    Image.new("RGB", (4, 4), "blue").save(ombro.folder / "b.png")
    sweep(ombro, "--vary", "objects.roof.model=b.obj,a.obj", source="roofed.yaml")
    assert column(ombro, "status") == ["done", "done"]
    (ombro.folder / "a.mtl").write_text("newmtl top\nKd 0 1 0\n")
    assert "a.mtl: has changed" in ombro("sweep", "s", status=2).stderr


def test_a_sweep_moves_with_its_project_or_without(ombro):
    top = ombro.folder
    ombro.folder = top / "first"
    (ombro.folder / "models").mkdir(parents=True)
    (top / "yard.yaml").rename(ombro.folder / "yard.yaml")
    (ombro.folder / "roofed.yaml").write_text(ROOFED)
    for name in "ab":
        write_roof(ombro, name)
    for path in ombro.folder.glob("b.*"):
        path.rename(ombro.folder / "models" / path.name)
    words = ["sweep", "roofed.yaml", "--vary=objects.roof.model=models/b.obj", "--out=s"]
    ombro(*words)
    table = table_of(ombro)
    for name, command in [("second", ["sweep", "s"]), ("third", words)]:
        ombro.folder = ombro.folder.rename(top / name)
        assert ombro.json(*command)["done_before"] == 1
        assert table_of(ombro) == table
    ombro.folder = ombro.folder.rename(top / "fourth")
    ombro("sweep", "s", "--out", "again")
    assert table_of(ombro, "again") == table
    (ombro.folder / "again").rename(top / "alone")
    assert ombro.json("sweep", "../alone")["done_before"] == 1

    (ombro.folder / "models/b.mtl").write_text("newmtl top\n")
    assert "fourth/models/b.mtl was changed" in ombro(*words, status=2).stderr
    refusal = ombro("sweep", "s", status=2).stderr
    assert "fourth/models/b.mtl: has changed" in refusal
    assert "start from the scene instead of the manifest, with another --out" in refusal
    ombro(*words, "--out=other")
    (ombro.folder / "models/b.obj").unlink()
    assert "b.obj: has gone" in ombro("sweep", "other", status=2).stderr


def test_a_sweep_of_a_bare_model_moves_too(ombro):
    ombro.folder /= 'a "wet" é ' + "and long " * 12
    ombro.folder.mkdir()
    write_roof(ombro, "a")
    words = ["sweep", "a.obj", "--set=sim.max_particles=3000", "--duration=0", "--out=s"]
    ombro(*words)
    for command in [["sweep", "s"], words]:
        ombro.folder = ombro.folder.rename(f"{ombro.folder}+")
        assert ombro.json(*command)["done_before"] == 1


@pytest.mark.parametrize("name", ["results.csv", "manifest.json"])
def test_files_that_are_no_sweeps_are_left_alone(ombro, name):
    path = ombro.folder / "s" / name
    path.parent.mkdir()
    path.write_text("{}")
    assert name in sweep(ombro, status=2).stderr
    assert files_of(ombro) == {path: b"{}"}


def test_force_spares_the_manifest_of_other_work(ombro):
    sweep(ombro)
    edit_manifest(ombro, format="ombro-set")
    before = files_of(ombro)
    assert "is no manifest of a sweep" in sweep(ombro, "--force", status=2).stderr
    assert files_of(ombro) == before
    (ombro.folder / "s/manifest.json").write_text('{"format": "ombro-sw')
    sweep(ombro, "--force")


def test_a_folder_that_is_named_as_a_built_in_scene_is_pointed_to(ombro):
    sweep(ombro, "--out", "gauge")
    for words in [[], ["--out", "gauge"]]:
        assert "`ombro sweep ./gauge`" in ombro("sweep", "gauge", *words, status=2).stderr
    assert ombro.json("sweep", "./gauge")["done_before"] == 1


def test_a_model_that_changes_on_the_way_stops_the_sweep(ombro):
    write_roof(ombro, "a")
    words = (*STUDY, "--set", "objects.roof.model=a.obj", "--out", "s")
    with under_way(ombro.start(*words), runs_ended=1) as process:
        write_roof(ombro, "a", y=0.65)
        assert process.wait() == 1
        assert "was changed while the runs were reading it" in process.stderr.read()
    assert set(column(ombro, "status")) == {"done", "pending"}


def test_a_program_that_is_rebuilt_on_the_way_stops_the_sweep(ombro, unbroken, monkeypatch):
    original = ombro.path
    monkeypatch.setenv("LD_LIBRARY_PATH", str(original.parents[1] / "lib"))
    ombro.path = Path(shutil.copy(original, ombro.folder))
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=1) as process:
        ombro.path.unlink()
        shutil.copy(original, ombro.path)
        assert process.wait() == 1
        assert "this program was rebuilt" in process.stderr.read()
    assert set(column(ombro, "status")) == {"done", "pending"}
    ombro("sweep", "s")
    assert table_of(ombro) == unbroken


@pytest.mark.parametrize(
    ("place", "message"), [("loaded", "was rebuilt or removed"), ("first", "was made by 9")]
)
def test_another_library_stops_the_sweep(ombro, monkeypatch, place, message):
    """It replaces the one that is loaded, or has another version and is found before that."""
    name, version = "libombro.so.0", ombro("--version").stdout.split()[1].encode() + b"\0"
    data = (ombro.path.parents[1] / "lib" / name).read_bytes()
    folders = [ombro.folder / "first", ombro.folder / "loaded"]
    for folder in folders:
        folder.mkdir()
    (folders[1] / name).write_bytes(data)
    other = ombro.folder / name
    other.write_bytes(
        data.replace(version, b"9" + version[1:]) if place == "first" else data + b"1"
    )
    monkeypatch.setenv("LD_LIBRARY_PATH", ":".join(map(str, folders)))
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=1) as process:
        other.replace(ombro.folder / place / name)
        assert process.wait() == 1
        assert message in process.stderr.read()
    assert set(column(ombro, "status")) == {"done", "pending"}


def test_files_are_kept_on_request_also_afterwards(ombro):
    gauge = ("--set", "disdrometers.d.center_m=0,0.5,0")
    sweep(ombro, *gauge)
    table, [row] = table_of(ombro), rows_of(ombro)
    folder = ombro.folder / "s/runs" / row["run"]
    assert sorted(os.listdir(folder)) == ["run.json", "scene.yaml"]
    sweep(ombro, *gauge, "--keep", "trace,fields", "--keep", "disdrometers,snapshot")
    assert table_of(ombro) == table
    for name in ["trace.vtkhdf", "snapshot.h5"]:
        assert ombro.json("inspect", folder / name)["state_hash"] == row["state_hash"]
    assert ombro.json("inspect", folder / "fields.vtkhdf")["frames"] == 1
    assert "rate_mm_h" in (folder / "disdrometers.csv").read_text()
    (folder / "trace.vtkhdf").unlink()
    assert " took " in ombro("sweep", "s").stderr
    assert " took " not in ombro("sweep", "s").stderr
    assert (folder / "trace.vtkhdf").exists()


@pytest.mark.parametrize(
    "values", ["ground.water=true,false", "objects.slab.position_m=[0,0,0],[9,0,0]"]
)
def test_a_run_without_fields_is_done_with_its_other_files(ombro, values):
    sweep(ombro, "--vary", values, "--keep", "fields,snapshot")
    assert column(ombro, "status") == ["done", "done"]
    folders = [ombro.folder / "s/runs" / run for run in column(ombro, "run")]
    assert [(folder / "fields.vtkhdf").exists() for folder in folders] == [True, False]
    assert all((folder / "snapshot.h5").exists() for folder in folders)
    assert " took " not in ombro("sweep", "s").stderr


@pytest.mark.parametrize("is_done_before", [False, True])
def test_a_file_that_fails_fails_its_row_but_leaves_the_figures(ombro, is_done_before):
    late = ("--set", "trace.start_s=9")
    if is_done_before:
        sweep(ombro, *late)
    tally = json.loads(sweep(ombro, *late, "--keep", "trace", "--json", status=1).stdout)
    assert (tally["done"], tally["failed"], tally["pending"]) == (0, 1, 0)
    [row] = rows_of(ombro)
    assert (row["status"], row["steps"]) == ("failed", "5")
    assert "the trace would start at 9 s" in row["error"]
    assert " took " not in ombro("sweep", "s", "--keep", "none").stderr
    assert rows_of(ombro) == [row | {"status": "done", "error": ""}]


def test_a_run_is_pending_until_it_has_its_files(ombro, module_ombro, unbroken):
    shutil.copytree(module_ombro.folder / "s", ombro.folder / "s")
    hashes = column(ombro, "state_hash")
    with under_way(ombro.start("sweep", "s", "--keep=fields", "--json"), runs_ended=1) as process:
        process.terminate()
        assert process.wait() == 1
        tally = json.load(process.stdout)
    assert 0 < tally["pending"] == 8 - len(list(ombro.folder.rglob("fields.vtkhdf")))
    assert column(ombro, "status").count("pending") == tally["pending"]
    assert column(ombro, "state_hash") == hashes


@pytest.mark.parametrize(("room", "words"), [(20000, ["--keep", "trace"]), (3500, ["--seeds", 20])])
def test_a_full_disk_loses_nothing(ombro, room, words):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    sweep(ombro, *RATES)
    before, hashes = files_of(ombro), column(ombro, "state_hash")
    result = sweep(ombro, *RATES, "--seeds", 2, *words, status=1, preexec_fn=limit)
    assert "too large" in result.stderr
    for path in (path for path in before if "runs" in path.parts):
        assert re.sub(rb',\s+"keep_errors": {[^}]*}', b"", path.read_bytes()) == before[path]
    assert set(hashes) <= set(column(ombro, "state_hash"))
    assert not [*ombro.folder.rglob("*.vtkhdf"), *ombro.folder.rglob(".ombro-*")]
    assert ombro.json("sweep", "s", "--seeds", 2)["done_before"] == (0 if "trace" in words else 2)
    assert column(ombro, "status") == ["done"] * 4
