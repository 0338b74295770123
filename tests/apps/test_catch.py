"""`ombro catch` and its files. tests/python/test_catch_maps.py checks the ratios."""

import signal
import time

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

SCENE = """
rain: {rate_mm_h: 4}
catch: {cell_m: 0.5, target_error: 0.1}
objects:
  - {name: ground, shape: plane}
  - {name: "=hut, old", shape: box, size_m: [4, 3, 2], position_m: [700000, 1.5, 0]}
"""


@pytest.fixture
def hut(ombro):
    (ombro.folder / "hut.yaml").write_text(SCENE)
    return ombro


def read_polygons(path):
    reader, sizes = vtkXMLPolyDataReader(), vtkCellSizeFilter()
    reader.SetFileName(str(path))
    sizes.SetInputConnection(reader.GetOutputPort())
    sizes.Update()
    data = sizes.GetOutput().GetCellData()
    arrays = (data.GetArray(i) for i in range(data.GetNumberOfArrays()))
    columns = {a.GetName(): vtk_to_numpy(a) for a in arrays if a.GetNumberOfComponents() == 1}
    return pd.DataFrame(columns), sizes.GetOutput().GetBounds()


def test_the_files_of_a_case_agree(hut):
    words = ["hut.yaml", "--winds=5@270,2.5@180", "--out=maps/a", "--legend-max=2"]
    west, south = hut.json("catch", *words, "--save-scene=saved.yaml")["cases"]
    assert (west["wind_m_s"], south["wind_m_s"]) == ([5, 0, 0], [0, 0, -2.5])
    folder = hut.folder / "maps/a"
    names = ["wind_5_from_270", "wind_2.5_from_180"]
    files = {f"{name}.{ending}" for name in names for ending in ("csv", "vtp", "png")}
    assert {path.name for path in folder.iterdir()} == {*files, "summary.csv"}

    cells = pd.read_csv(folder / f"{names[0]}.csv")
    assert len(cells) == west["cells"]
    assert set(cells["object"]) == {"ground", "'=hut, old"}
    assert list(cells["rate_mm_h"]) == pytest.approx(list(4 * cells["ratio"]), rel=1e-3)
    wall = cells[cells["facing"] == "west"]
    assert (set(wall["x_m"]), set(wall["area_m2"]), len(wall)) == ({699998}, {0.25}, 24)
    assert (wall["error"] / wall["ratio"]).median() < 0.1
    summary = pd.read_csv(folder / "summary.csv").set_index(["case", "facing"])
    stated = summary.loc[(names[0], "west"), "ratio"].item()
    assert stated == pytest.approx(wall["ratio"].mean(), rel=1e-4)

    polygons, bounds = read_polygons(folder / f"{names[0]}.vtp")
    assert bounds == pytest.approx((699996.5, 700003.5, 0, 3, -2.5, 2.5), abs=1e-3)
    by_cell = polygons.groupby("cell")
    assert list(by_cell["Area"].sum()) == pytest.approx(list(cells["area_m2"]), rel=1e-3)
    for name in ["ratio", "error", "ratio_0.5-1mm", "error_4-6mm"]:
        assert list(by_cell[name].first()) == pytest.approx(list(cells[name]), rel=6e-3)

    # The windward wall has the legend's colour of its ratio, and the lee is dry.
    with Image.open(folder / f"{names[0]}.png") as file:
        picture = np.asarray(file, float)
    legend = picture[200:770, 1485][::-1]

    def ratios_in(part):
        distances = np.linalg.norm(part.reshape(-1, 1, 3) - legend, axis=2)
        return 2 * distances.argmin(1) / len(legend)

    assert ratios_in(picture[440:620:7, 275:425:7]).mean() == pytest.approx(stated, abs=0.08)
    assert ratios_in(picture[460:570:7, 1062:1150:7]).max() < 0.02

    hut("catch", "saved.yaml", "--out=again", "--threads=1")
    for name in names:
        assert (hut.folder / f"again/{name}.csv").read_text() == (
            folder / f"{name}.csv"
        ).read_text()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--cell-m=0.0002"], "past the limits"),
        (["--target-error=2"], "give a value from 0.001 to 0.5"),
        (["--winds=5@west"], "write SPEED@FROM"),
        (["--winds=5", "--set=wind_cases.a.speed_m_s=1"], "use one of them"),
        (["--set=wind_cases.summary.speed_m_s=1"], "another result's file"),
        (["--set=wind_cases.a.field=none.vti"], "none.vti: cannot open it"),
        (["--set=wind_cases.a.field=w.vti", "--save-scene=w.vti"], "is also the wind field"),
        (["--set=objects.b.model=b.stl", "--save-scene=b.stl"], "is also the model"),
        (["--out=.", "--save-scene=summary.csv"], "is also a result's file"),
        (["--set=catch.coordinates_of=shed"], "no object of the scene"),
        (["--set=rain.rate_mm_h=0"], "drop sizes follow from it"),
        (["--set=catch.size_edges_mm=2 1"], "rising diameters"),
        (["--set=catch.min_m=0,0,0", "--set=catch.max_m=1,1,1"], "hold no surface"),
        (["--set=wind.velocity_m_s=0,3,0"], "do not come down"),
    ],
)
def test_bad_input_is_refused_before_any_file(hut, words, complaint):
    assert complaint in hut("catch", "hut.yaml", *words, status=2).stderr
    assert not (hut.folder / "catch").exists()


def test_a_map_can_be_saved_to_lie_on_its_models_file(ombro):
    # A wall with z up, in millimetres, far from its file's origin; it looks along x.
    corners = [(5e8, y, z) for y, z in [(2e6, 0), (2.004e6, 0), (2.004e6, 3000), (2e6, 3000)]]
    lines = ["v {:.0f} {:.0f} {:.0f}".format(*corner) for corner in corners]
    (ombro.folder / "wall.obj").write_text("\n".join([*lines, "f 1 2 3 4"]))
    keys = ["unit=mm", "up_axis=z", "origin_m=500000,2000,0", "rotation_deg=0,20,0"]
    words = [f"--set=objects.model.{key}" for key in keys] + ["--set=objects.ground.catch=false"]
    ombro(
        "catch", "wall.obj", *words, "--set=catch.coordinates_of=model", "--winds=5", "--cell-m=1"
    )
    _, bounds = read_polygons(ombro.folder / "catch/wind_5.vtp")
    assert bounds == pytest.approx((5e8, 5e8, 2e6, 2.004e6, 0, 3000), abs=0.1)
    cells = pd.read_csv(ombro.folder / "catch/wind_5.csv")
    middle = np.average(cells.iloc[:, 4:10], axis=0, weights=cells["area_m2"])
    assert list(middle) == pytest.approx([5e5, 2002, 1.5, -1, 0, 0], abs=1e-3)


def test_files_are_replaced_only_with_force_and_stay_in_their_folder(hut):
    words = ["hut.yaml", "--set=wind_cases.../up.speed_m_s=1", "--set=objects.ground.catch=false"]
    assert "ground" not in hut("catch", *words).stdout
    assert (hut.folder / "catch/_._up.png").exists()
    assert "already exists" in hut("catch", *words, status=2).stderr


@pytest.mark.long
def test_an_interrupted_case_keeps_its_counts(hut):
    with hut.start("catch", "hut.yaml", "--target-error=0.001", "--winds=3,4") as run:
        while not (hut.folder / "catch").exists():
            time.sleep(0.02)
        time.sleep(0.3)
        run.send_signal(signal.SIGINT)
        assert "interrupted" in run.communicate(timeout=60)[1]
    assert run.returncode == 1
    cells = pd.read_csv(hut.folder / "catch/wind_3.csv")
    assert cells["error"].max() > 0.001
    assert not (hut.folder / "catch/wind_4.csv").exists()


def test_a_map_has_no_duration(hut):
    assert "unknown option" in hut("catch", "hut.yaml", "--duration=1", status=2).stderr


def test_the_seed_picks_the_drops(hut):
    def ratios(seed):
        [case] = hut.json(
            "catch", "hut.yaml", "--winds=5@270", "--cell-m=2", "--seed", seed, "--force"
        )["cases"]
        return [face["ratio"] for face in case["faces"]]

    first, other = ratios(1), ratios(2)
    assert ratios(1) == first != other
    assert other == pytest.approx(first, abs=0.2)
