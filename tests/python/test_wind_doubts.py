"""Wind files that could be taken for another wind than theirs."""

import numpy as np
import pytest
from vtkmodules.vtkFiltersCore import vtkAppendFilter, vtkPointDataToCellData, vtkResampleToImage
from winds import image_of, steady, write

import ombro

pytestmark = pytest.mark.filterwarnings("ignore::ombro.OmbroWarning")


def notes_of(path, changes=None):
    return " ".join(ombro.inspect(path, changes or {})["notes"])


def write_legacy(folder, *winds, order=">f4"):
    """As a script does, in binary."""
    head = "# vtk DataFile Version 3.0\n\nBINARY\nDATASET STRUCTURED_POINTS\n"
    head += "DIMENSIONS 3 3 3\nORIGIN 0 0 0\nSPACING 1 1 1\nPOINT_DATA 27\n"
    arrays = [b"VECTORS U float\n" + np.tile(wind, 27).astype(order).tobytes() for wind in winds]
    (folder / "wind.vtk").write_bytes(head.encode() + b"\n".join(arrays))
    return "wind.vtk"


@pytest.mark.parametrize("is_of_cells", [False, True])
def test_what_vtk_hides_is_no_calm_air(is_of_cells):
    """The bounds reach two spacings upwind of the mesh, and the mask is not saved."""
    mesh, resample, to_cells = vtkAppendFilter(), vtkResampleToImage(), vtkPointDataToCellData()
    mesh.SetInputData(image_of(steady(5, 0, 0), (0, 0, 0), (4, 4, 4), 1))
    resample.SetInputConnection(mesh.GetOutputPort())
    resample.UseInputBoundsOff()
    resample.SetSamplingBounds(-2, 4, 0, 4, 0, 4)
    resample.SetSamplingDimensions(7, 5, 5)
    to_cells.SetInputConnection(resample.GetOutputPort())
    to_cells.Update()
    image = (to_cells if is_of_cells else resample).GetOutput()
    image.GetPointData().RemoveArray("vtkValidPointMask")
    facts = ombro.inspect(write(image))
    assert facts["valid_share"] == pytest.approx(4 / 6 if is_of_cells else 5 / 7)
    assert facts["outside_m_s"] == pytest.approx([5, 0, 0])


def test_an_array_that_comes_twice_is_refused(tmp_path):
    with pytest.raises(ombro.InputError, match="has array 'U' more than once"):
        ombro.inspect(write_legacy(tmp_path, (1, 0, 0), (2, 0, 0)))


def test_text_with_more_values_than_its_extent_is_refused(tmp_path):
    """Three cells each way, under the extent of three points."""
    (tmp_path / "wind.vti").write_text(
        '<VTKFile type="ImageData"><ImageData WholeExtent="1 3 1 3 1 3">'
        '<Piece Extent="1 3 1 3 1 3"><CellData>'
        f'<DataArray type="Float32" Name="U" NumberOfComponents="3">{"5 0 0 " * 27}</DataArray>'
        "</CellData></Piece></ImageData></VTKFile>"
    )
    with pytest.raises(ombro.InputError, match="more values than the 8 cells"):
        ombro.inspect("wind.vti")


def test_vectors_that_are_not_named_as_a_velocity_get_a_note():
    image = image_of(steady(0, 0, 0.3), (0, 0, 0), (4, 4, 4), 1)
    assert notes_of(write(image)) == ""
    image.GetPointData().GetArray("U").SetName("vorticity")
    assert "'vorticity', is taken for the wind" in notes_of(write(image))
    assert notes_of("wind.vti", {"wind.array": "vorticity"}) == ""


def test_a_field_without_wind_gets_a_note(tmp_path):
    assert notes_of(write_legacy(tmp_path, (5.1, 0, 0))) == ""
    assert "big-endian" in notes_of(write_legacy(tmp_path, (5.1, 0, 0), order="<f4"))


@pytest.mark.parametrize("floor_m", [0, 310])
@pytest.mark.parametrize("up", [1, 2])
def test_the_profile_shows_which_axis_points_up(up, floor_m):
    def profile(points):
        return np.outer(np.log1p(10 * (points[:, up] - floor_m)), [1, 0, 0])

    low = floor_m * np.eye(3)[up]
    path = write(image_of(profile, low, np.add(low, (200, 60, 60)), 10))
    assert ("wind.up_axis=z" in notes_of(path)) == (up == 2)
