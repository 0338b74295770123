"""A small scene to sweep, and ways to run, watch and read sweeps."""

import contextlib
import csv
import json
import os
import signal
import time
from pathlib import Path

import pytest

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


def state_of(process):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][:1]
    return None


def is_held(run):
    """Stops it, unless it has just ended."""
    with contextlib.suppress(ProcessLookupError):
        os.kill(run, signal.SIGSTOP)
    return wait_for(lambda: state_of(run) in {"T", "Z", None}) and state_of(run) == "T"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return found


def hold_run(parent):
    """Stops its next run that is found under way."""
    [run] = wait_for(lambda: [run for run in runs_of(parent) if is_held(run)])
    return run


@contextlib.contextmanager
def under_way(process, runs_ended):
    with process:
        try:
            for _ in range(runs_ended):
                assert any(" took " in line for line in process.stderr)
            yield process
        finally:
            process.kill()
