"""What `ombro export` writes, read back with Python's csv, NumPy, h5py and VTK."""

import csv
import io
import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from trace_tables import NAMES, SCENE, TABLES, assert_same_table, read_table, record_once, select
from vtk_steps import read_in_vtk
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOPLY import vtkPLYReader

FAR = [500_000, 96, 4_000_000]
CODES = {
    "drops.kind": ["rain", "splash", "drip"],
    "impacts.outcome": ["stick", "rebound", "spread", "splash"],
    "glass_events.kind": ["drip", "split", "merge", "spill", "land", "dry"],
    "object": ["'=1+1", 'toit, "été"', "'@wall", "'-x", "'+pane"],
    "pane": ["'+pane"],
    "side": ["front", "back"],
}
UNITS = {"time": "_s", "velocity": "_m_s", "volume": "_m3", "area": "_m2", "contact_angle": "_deg"}
UNITS["surface_velocity"] = "_m_s"
UNITS |= dict.fromkeys(["position", "chart", "diameter", "depth"], "_m")


@pytest.fixture
def trace(ombro, tmp_path_factory):
    return record_once(ombro, tmp_path_factory, "tables", SCENE)


def parse_csv(text):
    header, *rows = csv.reader(io.StringIO(text, newline=""), strict=True)
    assert all(len(row) == len(header) for row in rows)
    return {name: [row[i] for row in rows] for i, name in enumerate(header)}


def assert_csv_holds(text, name, table):
    """Takes each column out of the CSV, so that none is left."""
    got = parse_csv(text)
    for key, column in table.items():
        parts = {2: ["_across", "_up"], 3: ["_x", "_y", "_z"]}.get(np.prod(column.shape[1:]), [""])
        for part, values in zip(parts, np.atleast_2d(column.T), strict=True):
            cells = got.pop(key + part + UNITS.get(key, ""))
            if names := CODES.get(f"{name}.{key}", CODES.get(key)):
                assert cells == [names[code] for code in values]
            else:
                numbers = map(float if values.dtype.kind == "f" else int, cells)
                assert np.array(list(numbers), values.dtype).tobytes() == values.tobytes(), key
    assert got == {}


@pytest.mark.parametrize("name", TABLES)
def test_a_csv_has_the_same_bits_and_names_that_stay_text(ombro, tmp_path, trace, name):
    result = ombro.json("export", trace, "--table", name, "--out", "é 100%.CSV")
    table, data = read_table(trace, name), (tmp_path / "é 100%.CSV").read_bytes()
    assert_csv_holds(data.decode(), name, table)
    assert (result["rows"], result["bytes"]) == (len(table["time"]), len(data))
    assert result["rows"] > 20
    assert result["columns"] == data.decode().split("\n")[0].split(",")
    if name == "impacts":
        assert set(table["object"]) == set(range(len(NAMES)))


def test_a_csv_takes_a_range_and_columns_in_the_order_given(ombro, trace):
    def exported(*words):
        return ombro("export", trace, "--out", "-", *words).stdout

    drops, impacts = read_table(trace, "drops"), read_table(trace, "impacts")
    part = select(drops, np.isin(drops["frame"], [1, 2, 3]))
    assert_csv_holds(exported("--start=0.1", "--end=0.3"), "drops", part)
    within = (impacts["time"] >= 0.123) & (impacts["time"] <= 0.177)
    text = exported("--table=impacts", "--start=0.123", "--end=0.177")
    assert_csv_holds(text, "impacts", select(impacts, within))
    got = parse_csv(exported("--table=impacts", "--columns=position_y_m, frame,normal,frame"))
    assert list(got) == ["position_y_m", "frame", "normal_x", "normal_y", "normal_z"]
    assert list(map(int, got["frame"])) == impacts["frame"].tolist()
    frames = parse_csv(exported("--table=frames"))
    assert frames["time_s"] == ["0.0", "0.1", "0.2", "0.3", "0.4"]
    assert frames["state_hash"][-1] == ombro.json("inspect", trace)["state_hash"]


def test_names_that_no_scene_can_have_stay_one_cell_of_text(ombro, tmp_path, trace):
    names = ["\tx", "\r=x", "a\nb", " padded ", "a;=b"]
    with h5py.File(shutil.copy(trace, tmp_path / "t.vtkhdf"), "r+") as file:
        del file["ombro/object_names"]
        file["ombro/object_names"] = np.array(names, "S")
    ombro("export", "t.vtkhdf", "--table=impacts", "--columns=object,id", "--out=t.csv")
    text = (tmp_path / "t.csv").read_bytes().decode()
    assert set(parse_csv(text)["object"]) == {"'\tx", "'\r=x", *names[2:]}
    assert '"a;=b"' in text


def read_ply(path):
    head, body = path.read_bytes().split(b"end_header\n", 1)
    lines = [line.split() for line in head.decode().splitlines()]
    types = {"float": "<f4", "double": "<f8", "int": "<i4", "uchar": "u1"}
    fields = [
        (line[2], types[line[1]]) for line in lines if line[0] == "property" and len(line) == 3
    ]
    rows = np.frombuffer(body, fields)
    assert ["element", "vertex", str(len(rows))] in lines
    assert ["element", "face", "0"] in lines
    return rows, {line[1]: line[2:] for line in lines if line[0] == "comment"}


def vector(rows, start):
    return np.stack([rows[start + axis] for axis in "xyz"], axis=1)


def read_ply_in_vtk(path):
    reader = vtkPLYReader()
    reader.SetFileName(str(path))
    reader.Update()
    assert reader.GetErrorCode() == 0
    return reader.GetOutput()


def test_ply_files_hold_each_frame(ombro, tmp_path, trace):
    result = ombro.json("export", trace, "--out=a/b", "--start=0.15")
    paths = sorted((tmp_path / "a/b").iterdir())
    assert [path.name for path in paths] == [f"drops_000{frame}.ply" for frame in [2, 3, 4]]
    assert (result["files"], result["bytes"]) == (3, sum(path.stat().st_size for path in paths))
    drops = read_table(trace, "drops")
    for frame, path in enumerate(paths, 2):
        (rows, comments), kept = read_ply(path), select(drops, drops["frame"] == frame)
        assert float(comments["time_s"][0]) == kept["time"][0]
        cloud = read_ply_in_vtk(path)
        assert np.array_equal(vtk_to_numpy(cloud.GetPoints().GetData()), kept["position"])
        assert np.array_equal(vector(rows, "v"), kept["velocity"])
        assert np.array_equal(2 * rows["radius"], kept["diameter"])
        assert all(np.array_equal(rows[key], kept[key]) for key in ["diameter", "weight", "kind"])
        # As Blender has them, through floats.
        low, middle, high = (
            rows[f"id_{part}"].astype("f4").astype("i8") for part in ["low", "middle", "high"]
        )
        assert np.array_equal(high << 48 | middle << 24 | low, kept["id"])


def test_ply_turns_for_blender_and_takes_events_and_glass(ombro, tmp_path, trace):
    words = ["--table=impacts", "--columns=time,normal,velocity", "--up-axis=z"]
    ombro("export", trace, "--out=%s_%02d.ply", *words)
    impacts = read_table(trace, "impacts")
    (rows, _), kept = read_ply(tmp_path / "%s_03.ply"), select(impacts, impacts["frame"] == 3)
    assert rows.dtype.names == ("x", "y", "z", "time", "nx", "ny", "nz", "vx", "vy", "vz")
    assert np.array_equal(rows["time"], kept["time"])
    for start, key in [("", "position"), ("n", "normal"), ("v", "velocity")]:
        assert np.array_equal(vector(rows, start), kept[key][:, [0, 2, 1]] * [1, -1, 1])
    normals = read_ply_in_vtk(tmp_path / "%s_03.ply").GetPointData().GetNormals()
    assert np.array_equal(vtk_to_numpy(normals), vector(rows, "n"))
    assert read_ply_in_vtk(tmp_path / "%s_00.ply").GetNumberOfPoints() == 0

    ombro("export", trace, "--out=glass.ply", "--table=glass_drops", "--start=0.4")
    ombro("export", trace, "--out=glass.ply", "--table=glass_drops", "--start=0.3")
    assert (tmp_path / "glass.ply").read_bytes() == (tmp_path / "glass_0004.ply").read_bytes()
    (rows, _), glass = read_ply(tmp_path / "glass.ply"), read_table(trace, "glass_drops")
    assert np.array_equal(rows["chart_up"], glass["chart"][glass["frame"] == 4, 1])
    assert np.pi * rows["radius"] ** 2 == pytest.approx(rows["area"], rel=1e-6)


def test_a_far_origin_is_added_in_csv_and_stated_in_ply(ombro, tmp_path):
    low, high = ([value + side for value in FAR] for side in [-0.3, 0.3])
    box = [
        f"--set=domain.min_m={low}",
        f"--set=domain.max_m={high}",
        "--set=sim.max_particles=2000",
    ]
    (tmp_path / "air.yaml").write_text("rain: {rate_mm_h: 20}")
    ombro("run", "air.yaml", *box, "--duration=0", "--backend=cpu", "--trace=t.vtkhdf")
    drops = read_table(tmp_path / "t.vtkhdf", "drops")
    note = ombro("export", "t.vtkhdf", "--out=t.ply", "--up-axis=z").stderr
    rows, comments = read_ply(tmp_path / "t.ply")
    assert "relative to [500000, -4000000, 96] m" in note
    assert comments["origin_m"] == ["500000", "-4000000", "96"]
    assert 0.29 < np.abs(vector(rows, "")).max() < 0.31
    drops["position"] = drops["position"] + np.array(FAR, float)
    assert_csv_holds(ombro("export", "t.vtkhdf", "--out=-").stdout, "drops", drops)


def assert_vtk_reads(path):
    drops = read_table(path, "drops")
    for frame, (time_s, cloud) in enumerate(read_in_vtk(path)):
        kept = select(drops, drops["frame"] == frame)
        assert (time_s, cloud.GetCell(0).GetNumberOfPoints()) == (
            kept["time"][0],
            len(kept["time"]),
        )
        assert np.array_equal(vtk_to_numpy(cloud.GetPoints().GetData()), kept["position"])
        for key in kept.keys() - {"position", "time", "frame"}:
            assert np.array_equal(vtk_to_numpy(cloud.GetPointData().GetArray(key)), kept[key])
    assert frame == drops["frame"][-1]


def test_a_compressed_copy_is_the_same_trace(ombro, tmp_path, trace):
    result = ombro.json("export", trace, "--out=small.vtkhdf")
    small = tmp_path / "small.vtkhdf"
    assert result["bytes"] == small.stat().st_size < 0.8 * trace.stat().st_size
    for name in TABLES:
        assert_same_table(read_table(small, name), read_table(trace, name))
    with h5py.File(small) as file:
        assert file["VTKHDF/Points"].compression == file["ombro/impacts/id"].compression == "gzip"
    assert_vtk_reads(small)
    assert ombro.json("inspect", small) == ombro.json("inspect", trace)
    assert ombro("export", small, "--out=-").stdout == ombro("export", trace, "--out=-").stdout


def test_a_copy_takes_a_range_and_columns_and_still_replays(ombro, tmp_path, trace):
    part = tmp_path / "part.h5"
    ombro("export", trace, "--out", part, "--start=0.1", "--end=0.3", "--columns=diameter")
    for name, first in [("drops", 1), ("impacts", 2), ("glass_drops", 1), ("glass_events", 2)]:
        whole = read_table(trace, name)
        kept = select(whole, (whole["frame"] >= first) & (whole["frame"] <= 3))
        kept["frame"] -= 1
        if name == "drops":
            kept = {key: kept[key] for key in ["position", "diameter", "time", "frame"]}
        assert_same_table(read_table(part, name), kept)
    assert_vtk_reads(part)
    assert ombro.json("run", part, "--backend=cpu")["replay"]["frames_matched"] == 3
    refusal = ombro("export", part, "--out=-", "--columns=id", status=2).stderr
    assert "choose among position, diameter, time, frame" in refusal

    ombro("export", part, "--out=least.h5", "--table=impacts", "--columns=object")
    assert ombro.json("export", part, "--out=frames.h5", "--table=frames")["rows"] == 3
    facts = ombro.json("inspect", "least.h5")
    assert (facts["points"], "glass_drops" in facts) == (0, False)
    got = parse_csv(ombro("export", "least.h5", "--out=-", "--table=impacts").stdout)
    assert list(got) == ["time_s", "frame", "object"]
    assert list(map(float, got["time_s"])) == read_table(part, "impacts")["time"].tolist()


def test_the_manuals_examples_run(ombro, tmp_path, trace, monkeypatch, capsys):
    page = (Path(__file__).resolve().parents[2] / "docs/export.md").read_text(encoding="utf-8")
    shutil.copy(trace, tmp_path / "shelter.vtkhdf")
    commands = re.findall(r"^ombro (export [^#|\n]*)", page, re.MULTILINE)
    assert len(commands) >= 4
    for command in commands:
        ombro(*command.split())
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python\n")[1].split("```")[0], {})
    assert capsys.readouterr().out.split() == [str(len(read_table(trace, "impacts")["time"]))]


def test_inspect_does_not_take_a_trace_for_its_scene(ombro, trace):
    refused = ombro("inspect", trace, "--set=rain.rate_mm_h=3", status=2)
    assert "--set does not change what a trace" in refused.stderr
