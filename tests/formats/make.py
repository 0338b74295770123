"""Makes the folder of files of the release in build/, or of the one that OMBRO_PROGRAM names."""

import json
import lzma
import os
import shutil
import sys
from pathlib import Path

import h5py
import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from conftest import Program
from formats import kept
from launcher import as_ranks

program = Program(kept.ORIGIN)
sys.path.insert(0, str(program.path.parents[1] / "python"))

import ombro  # noqa: E402

# What a snapshot stores, and no law of a later release can change.
COUNTS = {
    "water_m3": None,
    "gauges": None,
    "impacts": ["all", "stick", "rebound", "spread", "splash"],
    "particles": ["capacity", "rain", "splash", "drips", "real_raindrops"],
    "glass": ["drops", "awake_drops", "particles", "water_m3", "on_wipers_m3", "landed_m3"],
    "ground": ["columns", "patches", "columns_m3", "patches_m3", "pores_m3", "drained_m3"],
    "ripples": ["live", "born"],
    "collisions": ["all", "coalesce"],
    "resolved": ["particles"],
    "moving": None,
}
COLUMNS = {
    "drops": ["id", "position", "velocity", "diameter", "weight", "kind"],
    "glass_drops": ["id", "volume", "chart", "pane", "side"],
    "glass_particles": ["id", "volume", "chart"],
    "ground": ["position", "depth", "soaked", "deposited"],
    "ripples": ["id", "position", "amplitude"],
    "resolved_particles": ["id", "position", "velocity"],
}


def counts_in(report):
    parts = {
        part: {name: report[part][name] for name in names or report[part]}
        for part, names in COUNTS.items()
        if part in report
    }
    return parts | {name: report[name] for name in ["seed", "steps", "time_s"]}


def meddle(world):
    """One edit of each kind, and enough water for every table."""
    world.add_glass_drops("sheet", chart_m=[(0.05, 0.07), (0.02, 0.02)], volume_m3=[3e-8, 5e-10])
    world.step(2)
    world["rain.rate_mm_h"] = 40
    world.move("toy", (-0.14, 0.1, 0.15))
    world.add_drops(
        position_m=[(0, 0.2, 0.1), (0, 0.19, 0.1)],
        diameter_m=[1e-3, 3e-4],
        velocity_m_s=[(0, -2, 0), (0, 0, 0)],
    )
    world.step(6)
    world.disturb([(0.1, 0.01, 0.1)], radius_m=0.006, amplitude_m=0.002)
    world.step(2)


def save_run(name, values, drive=ombro.World.run):
    program(
        "run", f"{name}.yaml", "--duration=0", "--backend=cpu", f"--save-scene={name}.saved.yaml"
    )
    for scene in [f"{name}.yaml", f"{name}.saved.yaml"]:
        values["scenes"][scene] = given_in(scene)
    with ombro.World(f"{name}.yaml", backend="cpu") as world:
        with world.record_trace(f"{name}.vtkhdf"):
            drive(world)
        world.save_snapshot(f"{name}.h5")
        values["snapshots"][f"{name}.h5"] = {
            "report": counts_in(world.report()),
            "tables": {
                table: kept.as_lists(world.read(table, columns=columns))
                for table, columns in COLUMNS.items()
            },
        }
    note_trace(f"{name}.vtkhdf", values)


def note_trace(path, values):
    with ombro.Trace(path) as trace:
        values["traces"][path] = {
            "python": kept.read_in_python(trace),
            "exported": kept.exported(program, path, trace.tables),
        }


def given_in(path):
    """What a typed scene leaves out follows the defaults, which are not part of the format."""
    scene = ombro.Scene(path)
    return {
        key: value
        for key, value in kept.values_in(scene).items()
        if "saved" in path or value != scene.copy({key: None})[key]
    }


def check_tables_are_filled(paths, group):
    tables, filled = set(), set()
    for path in paths:
        with h5py.File(path) as file:
            for name, table in file[group].items():
                if isinstance(table, h5py.Group):
                    tables.add(name)
                    if any(len(table[column]) for column in table if column != "RowsCommitted"):
                        filled.add(name)
    assert filled == tables, f"no rows in {tables - filled}; give the inputs more water"


def make_files():
    values = {"scenes": {}, "snapshots": {}, "traces": {}}
    save_run("yard", values, meddle)
    save_run("drop", values)
    save_run("storm", values)
    check_tables_are_filled(values["traces"], "ombro")
    check_tables_are_filled(values["snapshots"], "ombro_snapshot")
    program("export", "yard.vtkhdf", "--table=glass_events", "--out=copy.vtkhdf")
    note_trace("copy.vtkhdf", values)
    shared = ["--backend=cpu", "--set=collisions.enabled=false", "--duration=0.05"]
    Program(kept.ORIGIN, as_ranks(2))("run", "yard.yaml", *shared, "--trace=ranks.vtkhdf")
    note_trace("ranks.vtkhdf", values)
    program("run", "yard.yaml", "--backend=cpu", "--fields=fields.vtkhdf", "--fields-interval=0.1")
    files = [*values["traces"], *values["snapshots"], "fields.vtkhdf"]
    values["facts"] = {path: program.json("inspect", path) for path in files}
    values["parameters"] = program.json("params")
    program(
        "render",
        "yard.yaml",
        "--backend=cpu",
        "--labels=rainy,depth.png",
        "--frames=2",
        "--out=set",
    )
    Image.new("RGB", (24, 16), "gray").save("photo.png")
    Image.fromarray(np.full((16, 24), 1280, np.uint16)).save("depth.png")
    program(*kept.AUGMENT)
    varied = ["--vary=rain.rate_mm_h=10,50", "--vary=objects.roof.model=roof.obj"]
    program("sweep", "yard.yaml", *varied, "--backend=cpu", "--out=sweep")
    Path("bench.json").write_text(program(*kept.BENCH, "--json").stdout)
    Path("values.json").write_text(json.dumps(values, allow_nan=False))


def main():
    folder = kept.HERE / ombro.version()
    if folder.exists():
        sys.exit(f"{folder} exists, and later releases must open it as it is; raise the version")
    shutil.copytree(kept.HERE / "inputs", kept.ORIGIN)
    try:
        os.chdir(kept.ORIGIN)
        make_files()
        for path in [Path("values.json"), *Path().glob("*.h5"), *Path().glob("*.vtkhdf")]:
            Path(f"{path}.xz").write_bytes(lzma.compress(path.read_bytes()))
            path.unlink()
        shutil.copytree(kept.ORIGIN, folder)
    finally:
        shutil.rmtree(kept.ORIGIN)


if __name__ == "__main__":
    main()
