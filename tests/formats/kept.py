"""The files of earlier releases, and how they are read for comparing."""

import csv
import io
import json
import lzma
import re
from pathlib import Path

import h5py
import numpy as np
import pytest

HERE = Path(__file__).resolve().parent
RELEASES = sorted(
    (path.parent.name for path in HERE.glob("*/values.json.xz")),
    key=lambda name: [int(number) for number in re.findall(r"\d+", name)],
)

# Where all are made, and so what their absolute paths begin with.
ORIGIN = Path("/tmp/ombro-formats")

AUGMENT = ["augment", "photos.csv", "--calibration=lens.txt", "--depth-scale=256", "--out=rainy"]
AUGMENT += [
    "--backend=cpu",
    "--lens-wet=0",
    "--set=render.quality=plain",
    "--set=sim.max_particles=20000",
]
BENCH = ["bench", "gauge", "--backend=cpu", "--scale=0.002", "--repeats=3", "--duration=0.05"]


def unpack(release, folder):
    """Copies its files, as if they had been made in that folder, and gives its values."""
    for path in (HERE / release).rglob("*.*"):
        copy = folder / path.relative_to(HERE / release)
        if path.is_file():
            data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
            copy = copy.with_suffix("") if path.suffix == ".xz" else copy
            if copy.suffix in (".json", ".yaml"):
                data = data.replace(bytes(ORIGIN), bytes(folder.resolve()))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
    return json.loads((folder / "values.json").read_text())


def as_of_another_release(snapshot):
    """Only its own release checks a snapshot's hash, and that has the same name until the next."""
    with h5py.File(snapshot, "r+") as file:
        report = file["ombro_snapshot/report"]
        text = report[()].tobytes()
        release = json.loads(text.rstrip(b"\0"))["ombro_version"].encode()
        bits = np.frombuffer(text.replace(release, b"0" * len(release), 1), np.uint8)
        report[...] = bits.view(report.dtype).reshape(report.shape)
        places = np.arange(1, len(bits) + 1, dtype=np.uint64)
        mixed = (bits + places * np.uint64(0x9E3779B97F4A7C15)) * np.uint64(0xBF58476D1CE4E5B9)
        checksum = np.sum((mixed ^ mixed >> np.uint64(32)) * np.uint64(0x94D049BB133111EB))
        report.attrs.modify("checksum", checksum)


def assert_holds(found, kept, rel=0, place=""):
    """A later release may add to what was kept."""
    if isinstance(kept, dict):
        for key, value in kept.items():
            assert key in found, f"{place}/{key} is gone"
            assert_holds(found[key], value, rel, f"{place}/{key}")
    elif isinstance(kept, list):
        assert len(found) == len(kept), place
        for index, (now, before) in enumerate(zip(found, kept, strict=True)):
            assert_holds(now, before, rel, f"{place}/{index}")
    elif isinstance(kept, float):
        assert found == pytest.approx(kept, rel=rel, abs=0), place
    else:
        assert found == kept, place


def columns_of(text):
    names, *rows = csv.reader(io.StringIO(text))
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}


def exported(ombro, trace, tables):
    return {
        name: columns_of(ombro("export", trace, "--table", name, "--out", "-").stdout)
        for name in tables
    }


def as_lists(table):
    return {name: np.asarray(table[name]).tolist() for name in table}


def values_in(scene):
    return {key: value for key, value in dict(scene).items() if value is not None}


def read_in_python(trace):
    return {
        "times_s": trace.times_s.tolist(),
        "edits": trace.edits(),
        "first_scene": values_in(trace.scene()),
        "last_scene": values_in(trace.scene(-1)),
        "tables": {name: as_lists(trace.read(name)) for name in trace.tables},
    }
