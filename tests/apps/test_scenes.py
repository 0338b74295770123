"""Scene files as people save them, and as they get them wrong."""

import os
import subprocess

import pytest

ROOF = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 1 2 3 4\n"
YARD = """\
# Cour d'été
version: 1
rain: {rate_mm_h: 12.5}
wind:
  velocity_m_s: [1.5, 0, 0]
domain: {min_m: [-3, 0, -3], max_m: [3, 4, 3]}
sim: {dt_s: 0.02, duration_s: 0.2, max_particles: 20000}
objects:
  - {name: toit, model: modèles 3D/toit été.obj, material: metal, position_m: [0, 2.5, 0]}
gauges:
  - {name: pluviomètre, center_m: [2, 0.5, 2], size_m: [1.5, 1.5]}
"""


@pytest.fixture
def run_yard(ombro, tmp_path):
    folder = tmp_path / "ma cour é"
    (folder / "modèles 3D").mkdir(parents=True)
    (folder / "modèles 3D/toit été.obj").write_text(ROOF)

    def run(content, *words, **options):
        path = folder / "scène 1.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ombro.json("run", path, "--backend", "cpu", *words, **options)

    return run


SAVED_FORMS = {
    "bom": b"\xef\xbb\xbf" + YARD.encode(),
    "crlf": YARD.replace("\n", "\r\n"),
    "bom and crlf": ("\ufeff" + YARD.replace("\n", "\r\n")).encode(),
    "utf-16": YARD.encode("utf-16"),
    "windows-1252": YARD.encode("cp1252"),
    "no-break spaces": YARD.replace(": ", ":\xa0").replace("\n  ", "\n\xa0\xa0"),
    "no last line end": YARD.rstrip(),
    "document markers": "---\n" + YARD + "...\n",
    "backslash": YARD.replace("3D/", "3D\\"),
    "quoted and spelled otherwise": YARD.replace("12.5", '"+1.25e1"').replace("20000", "20_000"),
    "capitals": YARD.replace("metal", "Metal"),
    "dotted key": YARD.replace("rain: {rate_mm_h: 12.5}", "rain.rate_mm_h: 12.5"),
    "merge key": YARD.replace("material: metal", "<<: {material: metal, position_m: [9, 9, 9]}"),
    "block list": YARD.replace(" [1.5, 0, 0]", "\n    - 1.5\n    - 0\n    - 0"),
    "empty sections": YARD + "air:\nlights:\n",
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_scene_means_the_same_however_it_is_saved(run_yard, form):
    clean, other = run_yard(YARD), run_yard(SAVED_FORMS[form])
    assert other["state_hash"] == clean["state_hash"]
    assert list(other["gauges"]) == ["pluviomètre"]


@pytest.mark.parametrize("locale", ["C", "de_DE.UTF-8"])
def test_the_locale_changes_nothing(run_yard, locale):
    assert run_yard(YARD, env={"LC_ALL": locale})["state_hash"] == run_yard(YARD)["state_hash"]


def test_a_base_is_changed_by_name(ombro, run_yard, tmp_path):
    changed = run_yard(YARD.replace("12.5", "40").replace("metal", "glass, wet: false"))
    by_set = ["rain.rate_mm_h=40", "objects.toit.material=glass", "objects.toit.wet=no"]
    untimed = {"wall_s": 0, "grid_wall_s": 0}
    assert run_yard(YARD, *(f"--set={word}" for word in by_set)) | untimed == changed | untimed
    (tmp_path / "child.yaml").write_text(
        "base: ma cour é/scène 1.yaml\nrain: {rate_mm_h: 40}\n"
        "objects: [{name: toit, material: glass, wet: false}]\n"
    )
    assert ombro.json("run", "child.yaml")["state_hash"] == changed["state_hash"]
    (tmp_path / "bare.yaml").write_text("base: child.yaml\nobjects: []\n")
    assert ombro.json("inspect", "bare.yaml")["triangles"] == 0


def test_units_axes_and_poses_place_a_model(ombro, tmp_path):
    """Z-up millimetres, 500 km out: 2 m east, 1 m north and 3 m up from the origin."""
    (tmp_path / "site.obj").write_text(
        "v 500000000 700000000 0\nv 500002000 700000000 0\nv 500000000 700001000 3000\nf 1 2 3\n"
    )
    site = "model: site.obj, unit: mm, up_axis: z, origin_m: [500000, 700000, 0]"
    (tmp_path / "a.yaml").write_text(f"objects: [{{{site}}}]")
    facts = ombro.json("inspect", "a.yaml")
    assert facts["min_m"] + facts["max_m"] == pytest.approx([0, 0, -1, 2, 3, 0], abs=1e-4)
    # About x, (x, y, z) goes to (x, -z, y); then about y, to (z, y, -x).
    pose = "scale: 2, rotation_deg: [90, 90, 0], position_m: [10, 0, 0]"
    (tmp_path / "a.yaml").write_text(f"objects: [{{{site}, {pose}}}]")
    facts = ombro.json("inspect", "a.yaml")
    assert facts["min_m"] + facts["max_m"] == pytest.approx([10, 0, -4, 16, 2, 0], abs=1e-4)


@pytest.mark.parametrize("size", [2, 800, 25000])
def test_a_bare_model_gets_ground_and_a_word_on_its_unit(ombro, tmp_path, size):
    (tmp_path / "m.obj").write_text(f"v 0 5 0\nv {size} 5 0\nv 0 {5 + size} {size}\nf 1 2 3\n")
    small = ["--duration=0.1", "--set=sim.max_particles=20000", "--backend=cpu"]
    result = ombro("run", "m.obj", *small, "--save-scene=s.yaml")
    assert ("centimetres" in result.stderr) == (size > 100)
    assert ombro.json("inspect", "s.yaml")["domain_min_m"][1] == 5
    assert ombro.json("run", "s.yaml")["water_m3"]["on_surfaces"] > 0
    assert "centimetres" not in ombro("run", "m.obj", *small, "--set=objects.model.unit=mm").stderr


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("# File units = feet", "ft"),
        ("# File units = inches", "in"),
        ("# This file uses centimeters as units for non-parametric coordinates.", "cm"),
        ("# File units = meters", None),
    ],
)
def test_an_obj_that_names_its_unit_is_not_silently_read_in_metres(ombro, tmp_path, header, unit):
    (tmp_path / "m.obj").write_text(f"{header}\n{ROOF}")
    notes = ombro.json("inspect", "m.obj")["notes"]
    assert [f"objects.model.unit={unit} " in note for note in notes] == [True] * bool(unit)
    assert ombro.json("inspect", "m.obj", "--set=objects.model.unit=m")["notes"] == []


def test_a_value_that_nothing_reads_gets_a_warning(ombro):
    small = [
        "run",
        "gauge",
        "--duration=0",
        "--set=sim.max_particles=1000",
        "--set=rain.diameter_mm=1",
    ]
    assert "rain.diameter_mm has no effect" in ombro(*small).stderr
    assert "no effect" not in ombro(*small, "--set=rain.distribution=fixed").stderr


def test_a_decimal_comma_that_gives_a_plane_a_height_gets_a_warning(ombro, tmp_path):
    def notes(size):
        (tmp_path / "a.yaml").write_text(f"objects: [{{name: a, shape: plane, size_m: {size}}}]")
        return ombro.json("inspect", "a.yaml")["notes"]

    assert "objects.a.size_m makes a plane of 2 by 3 m" in notes("[2,5, 3]")[0]
    assert notes("[2.5, 3]") == notes("[2.5, 0, 3]") == []


def test_a_gauge_counts_only_its_part_in_the_domain(ombro):
    settings = ["domain.min_m=-1,0,-9", "domain.max_m=1,1,9", "wind.velocity_m_s=15,0,0"]
    settings += ["rain.distribution=fixed", "rain.diameter_mm=1", "splash.model=none"]
    words = ["run", "gauge", "--duration=0.5", *(f"--set={setting}" for setting in settings)]
    gauge = ombro.json(*words)["gauges"]["open"]
    assert gauge["area_m2"] == pytest.approx(2 * 8)
    assert gauge["rate_mm_h"] == pytest.approx(25, rel=0.015)
    assert "only the 16 m2 inside" in ombro(*words, "--duration=0").stderr


BOMB = "objects:\n- &a0 {shape: box}\n" + "".join(
    f"- &a{n} {{<<: [{', '.join([f'*a{n - 1}'] * 9)}]}}\n" for n in range(1, 12)
)

# What follows a first line of comment; the line that is named; and parts of the message.
MISTAKES = [
    ("rain:\n  rate_mmh: 5", 3, ["unknown key 'rain.rate_mmh'", "did you mean 'rain.rate_mm_h'"]),
    ("rain: {rate: 5}", 2, ["did you mean 'rain.rate_mm_h'"]),
    ("rate_mm_h: 5", 2, ["did you mean 'rain.rate_mm_h'"]),
    ("object: []", 2, ["did you mean 'objects'"]),
    ("objects:\n- {shape: box, postion_m: [0, 0, 0]}", 3, ["did you mean 'position_m'"]),
    ("rain:\n  rate_mm_h: 5\n  rate_mm_h: 6", 4, ["duplicate key 'rain.rate_mm_h'", "line 3"]),
    ("rain: {rate_mm_h: 5}\nrain: {diameter_mm: 1}", 3, ["duplicate key 'rain'", "keep one"]),
    ("rain: {rate_mm_h: 5}\nrain.rate_mm_h: 6", 3, ["duplicate key"]),
    ("gauges:\n- {name: a}\n- {name: a}", 4, ["duplicate name 'a'"]),
    ("rain: {rate_mm_h: .nan}", 2, ["give a finite number in mm/h"]),
    ("wind: {velocity_m_s: [1, NaN, 0]}", 2, ["give finite numbers"]),
    ("rain: {rate_mm_h: 1e999}", 2, ["finite"]),
    ("rain: {rate_mm_h: -5}", 2, ["from 0 to 2000 mm/h"]),
    ("rain: {rate_mm_h: 25 mm/h}", 2, ["without a unit"]),
    ("rain:\n  rate_mm_h: 2,5", 3, ["decimal point"]),
    ("rain: {rate_mm_h: 2,5}", 2, ["with a point"]),
    ("wind: {velocity_m_s: [\u22122, 0, 0]}", 2, ["not ASCII", "type it again"]),
    ("rain: {rate_mm_h: \u201c25\u201d}", 2, ["not ASCII"]),
    ("rain:\n  rate_mm_h:", 3, ["has no value"]),
    ("rain: 25", 2, ["key: value"]),
    ("rain: {rate_mm_h: [1]}", 2, ["not a list"]),
    ("wind: {velocity_m_s: [1, 2]}", 2, ["give 3 numbers"]),
    ("catch: {size_edges_mm: [1, 9]}", 2, ["from 0.001 to 8 mm"]),
    ("catch: {size_edges_mm: [1, big]}", 2, ["finite numbers in mm"]),
    (f"catch: {{size_edges_mm: {[1] * 40}}}", 2, ["at most 15"]),
    ("objects: [{shape: box, hand_target_object: a}]", 2, ["only for the shape 'walker'"]),
    ("cameras: [{calibration_entry: P3}]", 2, ["needs a calibration"]),
    ("drag: {model: newton}", 2, ["choose one of: beard"]),
    ("sim: {seed: 1.5}", 2, ["whole number"]),
    ("sim: {dt_s: 0}", 2, ["sim.dt_s", "from 1e-06"]),
    ("sim: {dt_s: 1e-6}", 2, ["rounded", "at least"]),
    ("sim: {max_particles: 1e12}", 2, ["sim.max_particles", "to 30000000000"]),
    ("objects: [{shape: sphere}]\nsim: {grid_cell_m: 0.0001}", 3, ["past the limit", "raise it"]),
    ("domain: {min_m: [0, 0, 0], max_m: [1, -1, 1]}", 2, ["y = -1", "larger"]),
    ("domain: {min_m: [0, 0, 0], max_m: [9e3, 9e3, 9e3]}", 2, ["past the limit", "shrink"]),
    ("rain: {min_diameter_mm: 7}", 2, ["leaves no sizes"]),
    ("base: gauge\ngauges: [{name: far, center_m: [9, 1, 0]}]", 3, ["outside the domain"]),
    ("gauges: [{normal: [0, 0, 0]}]", 2, ["give a direction"]),
    ("objects:\n- {name: a}", 3, ["objects.a.model is missing"]),
    ("objects:\n- {model: a.obj, shape: box}", 3, ["remove one"]),
    ("objects:\n- name: a\n  model: gone.obj", 4, ["gone.obj", "check the path"]),
    ("objects:\n- {model: cut.stl}", 3, ["cut.stl"]),
    ("objects:\n- {model: plant.ifc}", 3, ["IfcConvert"]),
    ("objects: {name: a}", 2, ["is a list"]),
    ("version: 2", 2, ["upgrade"]),
    ("base: stret", 2, ["no such file", "street"]),
    ("base: bad.yaml", 2, ["nested more than 8"]),
    ("rain:\n\trate_mm_h: 5", 3, ["not tabs"]),
    ("```yaml\nrain: {}\n```", 2, ["Markdown fence"]),
    ("rain: {}\n---\nwind: {}", 4, ["second YAML document"]),
    ("rain: " + "[" * 200_000, 2, ["limit of 16"]),
    ("objects:\n- &a {<<: *a}", 3, ["nested more than"]),
    (BOMB, 3, ["write the values out", "split it"]),
    ("gauges:\n" + "- {}\n" * 300, 259, ["at most 256 gauges"]),
]


@pytest.mark.parametrize(("text", "line", "parts"), MISTAKES, ids=[m[0][:40] for m in MISTAKES])
def test_a_mistake_gets_file_line_and_remedy(ombro, tmp_path, text, line, parts):
    (tmp_path / "bad.yaml").write_text(f"# a scene\n{text}\n")
    (tmp_path / "cut.stl").write_bytes(bytes(80) + (10).to_bytes(4, "little") + bytes(75))
    (tmp_path / "plant.ifc").write_text("ISO-10303-21;\n")
    result = ombro("run", "bad.yaml", "--backend", "cpu", status=2)
    assert result.stdout == ""
    if text is BOMB:
        assert any(part in result.stderr for part in parts)
        return
    assert result.stderr.startswith(f"ombro: bad.yaml:{line}: ")
    for part in parts:
        assert part in result.stderr


def test_more_particles_than_fit_in_memory_are_refused(ombro, tmp_path):
    if ombro.json("doctor")["cpu"]["available_bytes"] > 2e9 * 40:
        pytest.skip("the largest pool may fit in this machine")
    (tmp_path / "big.yaml").write_text("rain: {}\nsim: {max_particles: 2e9}\n")
    message = ombro("run", "big.yaml", "--backend", "cpu", status=2).stderr
    assert "big.yaml:2: sim.max_particles" in message
    assert "lower it to" in message


@pytest.mark.parametrize(
    ("words", "part"),
    [
        ([], "Usage"),
        (["fly"], "unknown command"),
        (["run", "--sed", "1"], "unknown option '--sed'"),
        (["run", "--dur", "1"], "unknown option '--dur'"),
        (["run", "--seed"], "needs a value"),
        (["run", "gauge", "shelter"], "unexpected 'shelter'"),
        (["run", "gauge", "--seed", "-1"], "--seed: sim.seed"),
        (["run", "gauge", "--duration", "nan"], "finite"),
        (["run", "gauge", "--threads", "0"], "from 1 to"),
        (["run", "gauge", "--backend", "gpu"], "auto, cuda or cpu"),
        (["run", "gauge", "--set", "rain"], "KEY=VALUE"),
        (["run", "gauge", "--set", "rain.rate_mmh=1"], "did you mean"),
        (["run", "gauge", "--set", "objects.gruond.wet=no"], "spelling"),
        (["run", "gauge", "--trace-fraction", "0.5"], "add --trace"),
        (["run", "."], "directory"),
        (["run", "gone.glb"], "no such file"),
        (["run", "/bin/sh"], "neither a YAML scene nor a model"),
        (["run", "/dev/null"], "is empty"),
        (["inspect"], "needs a file"),
        (["params", "snow"], "no parameter"),
        (["bench", "snow"], "no case"),
    ],
)
def test_bad_usage_gets_status_2(ombro, words, part):
    assert part in ombro(*words, status=2).stderr


def test_a_scene_can_come_through_a_pipe(ombro):
    scene = "rain: {rate_mm_h: 3}\nsim: {max_particles: 5000, duration_s: 0.02}\n"
    assert ombro.json("run", "/dev/stdin", input=scene)["steps"] == 2


def test_results_that_cannot_be_written_are_a_failure(ombro):
    if not os.path.exists("/dev/full"):
        pytest.skip("no /dev/full")
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            ombro.command("params"), stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert result.returncode == 1
    assert b"cannot write" in result.stderr


def test_null_in_quotes_is_a_text_like_any_other(ombro, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "sim: {max_particles: 1000, duration_s: 0}\n"
        "objects: [{name: a, shape: sign, text: 'null'}, {name: b, shape: sign, text: null}]"
    )
    ombro("run", "a.yaml", "--save-scene", "b.yaml")
    ombro("run", "b.yaml", "--save-scene", "c.yaml")
    assert (tmp_path / "c.yaml").read_text().count('text: "null"') == 1
