"""`ombro run`, `inspect`, `params` and `doctor`, as a user calls them."""

import csv
import os
import pty
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SMALL = ["--set", "sim.max_particles=30000", "--duration", "0.3", "--backend", "cpu"]
MIDDLE_OF_STREET = [
    "--set=domain.min_m=[-2, -0.5, -2]",
    "--set=domain.max_m=[2, 3, 2]",
    "--set=wind.velocity_m_s=[0, 0, 0]",
]


def test_the_report_holds_what_the_contract_names(ombro):
    result = ombro.json("run", "shelter", *SMALL)
    water = result["water_m3"]
    parts = ["airborne", "on_surfaces", "absorbed", "evaporated", "left"]
    assert result["backend"] == "cpu"
    assert result["steps"] == 30
    assert len(result["state_hash"]) == 16
    assert water["imbalance"] == 0
    assert sum(water[part] for part in parts) == pytest.approx(water["entered"], rel=1e-12)
    assert result["gauges"]["open"]["rate_mm_h"] > 0
    assert result["gauges"]["sheltered"]["rate_mm_h"] == 0
    assert "splash_mm_h" in result["gauges"]["open"]


def test_threads_give_one_hash_and_seeds_another(ombro):
    def hash_with(*words):
        return ombro.json("run", "shelter", *SMALL, *words)["state_hash"]

    assert hash_with("--threads", 1) == hash_with("--threads", 2) != hash_with("--seed", 2)


def test_the_run_says_whether_drops_are_weighted(ombro):
    weighted = ombro("run", "gauge", *SMALL)
    assert "each particle stands for" in weighted.stderr
    assert "weighted to stand for" in weighted.stdout
    real = ombro("run", "gauge", "--duration=0.05", "--set=rain.rate_mm_h=0.5", "--backend=cpu")
    assert real.stderr == ""
    assert "each one real drop" in real.stdout


def test_only_auto_falls_back_to_the_cpu(ombro):
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    small = ["gauge", "--duration", 0, "--set", "sim.max_particles=1000"]
    assert "running on the CPU" in ombro("run", *small, env=hidden).stderr
    refused = ombro("run", *small, "--backend", "cuda", env=hidden, status=2)
    assert "--backend cpu" in refused.stderr
    assert ombro.json("doctor", env=hidden)["backend"] == "cpu"
    assert "Back end  cpu" in ombro("doctor", env=hidden).stdout


@pytest.mark.parametrize("scene", ["street", "models/wedge.obj"])
def test_a_saved_scene_repeats_the_run_wherever_it_is_moved(ombro, tmp_path, scene):
    for name in ["models", "scenes"]:
        (tmp_path / "old" / name).mkdir(parents=True)
    (tmp_path / "old/models/wedge.obj").write_text("v 0 1 0\nv 1 1 0\nv 0 2 1\nf 1 2 3\n")
    source = scene if scene == "street" else f"old/{scene}"
    settings = ["--seed", 5, "--set", "sim.spin_up_s=1"]
    first = ombro.json("run", source, *SMALL, *settings, "--save-scene", "old/scenes/a.yaml")
    (tmp_path / "old").rename(tmp_path / "new")
    again = ombro.json("run", "new/scenes/a.yaml", "--save-scene", "new/scenes/b.yaml")
    saved = (tmp_path / "new/scenes/a.yaml").read_text()
    assert again["state_hash"] == first["state_hash"]
    assert saved == (tmp_path / "new/scenes/b.yaml").read_text()
    assert ": auto" not in saved


def test_a_long_spin_up_says_what_it_is_waiting_for(ombro):
    words = ["shelter", "--set=sim.spin_up_s=86400", "--backend=cpu", "--threads=1"]
    with ombro.start("run", *words) as process:
        line = process.stderr.readline()
        process.kill()
    assert "soaking it in 86400 s of rain" in line


def test_a_terminal_gets_a_progress_bar(ombro):
    ours, theirs = pty.openpty()
    command = ombro.command("run", "gauge", "--duration", "1e6", "--backend", "cpu")
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs) as process:
        os.close(theirs)
        seen = b""
        while b"left" not in seen:
            seen += os.read(ours, 256)
        process.terminate()
    os.close(ours)
    assert b"simulating [" in seen


@pytest.mark.parametrize(
    "command", ["view", "render", "run", "bench", "inspect", "params", "doctor"]
)
def test_every_command_has_help_with_examples(ombro, command):
    assert command in ombro("--help").stdout
    assert f"ombro {command} " in ombro(command, "--help").stdout.split("Example")[1]


def test_the_reference_page_is_current(ombro):
    assert ombro("params", "--markdown").stdout == (ROOT / "docs/parameters.md").read_text()


def test_every_default_is_a_value_that_its_parameter_takes(ombro):
    settings = ["--set=objects.NAME.shape=box"]
    settings += ["--set=probes.NAME.min_m=0,0,0", "--set=probes.NAME.max_m=1,1,1"]
    settings += ["--set=keyframes.NAME.position_m=0,1,0"]
    for row in ombro.json("params"):
        if row["default"]:
            settings.append(f"--set={row['key']}={row['default']}")
    settings.append("--set=resolved.spacing_um=500")  # for speed
    assert ombro.json("run", "gauge", *settings, *SMALL)["steps"] == 30


def test_inspect_agrees_with_the_models_manifest(ombro, public_data):
    with (public_data / "models/MANIFEST.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 10
    for row in rows:
        facts = ombro.json("inspect", public_data / "models" / row["file"])
        assert facts["triangles"] == int(row["triangles"])
        for end in ["min", "max"]:
            expected = [float(row[f"{end}_{axis}"]) for axis in "xyz"]
            assert facts[f"{end}_m"] == pytest.approx(expected, rel=1e-4, abs=1e-4), row["file"]


def test_the_street_is_as_large_as_promised(ombro):
    facts = ombro.json("inspect", "street")
    size = [
        high - low for low, high in zip(facts["domain_min_m"], facts["domain_max_m"], strict=True)
    ]
    assert facts["triangles"] > 200_000
    assert size == pytest.approx([40, 15, 30])


@pytest.mark.parametrize(
    "words",
    [["render", "gauge", "--out=a.png"], ["catch", "shelter"], ["bench", "gauge"], ["doctor"]],
    ids=lambda words: words[0],
)
def test_a_device_that_is_not_there_is_named_as_the_cause(ombro, words):
    result = ombro(*words, "--device=99", status=0 if words == ["doctor"] else 2)
    assert "CUDA cannot be used" in result.stdout + result.stderr


def test_readings_come_as_often_as_asked(ombro):
    site = ["--set=disdrometers.d.size_m=1,1", "--set=sim.max_particles=5000", "--duration=0.1"]
    ombro("run", "gauge", *site, "--disdrometers=d.csv", "--disdrometers-interval=0.04")
    with (ombro.folder / "d.csv").open() as file:
        assert [float(row["end_s"]) for row in csv.DictReader(file)] == [0.04, 0.08, 0.1]
