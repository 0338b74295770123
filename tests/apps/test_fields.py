"""The fields of water on surfaces, read with VTK's own reader."""

import resource

import h5py
import numpy as np
import pytest
from vtk_steps import read_in_vtk
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkCommonDataModel import VTK_QUAD, vtkStaticCellLocator

# A shed 0.5 m high, in rain that drifts along x.
SCENE = """\
rain: {{rate_mm_h: 100}}
wind: {{velocity_m_s: [2, 0, 0]}}
domain: {{min_m: [{low_x}, 0, {low_z}], max_m: [{high_x}, 1, {high_z}]}}
sim: {{max_particles: 8000, duration_s: 0.1, spin_up_s: 5}}
ground: {{cell_m: 0.1}}
objects:
  - {{name: ground, shape: plane, material: asphalt}}
  - {{name: shed, shape: box, size_m: [0.6, 0.5, 0.6], position_m: [{x}, 0.25, {z}],
     material: brick}}
"""
RUN = ["run", "scene.yaml", "--backend", "cpu", "--threads", 1, "--fields", "f.vtkhdf"]


def write_scene(folder, x=0.0, z=0.0):
    bounds = {"low_x": x - 1, "high_x": x + 1, "low_z": z - 1, "high_z": z + 1}
    (folder / "scene.yaml").write_text(SCENE.format(x=x, z=z, **bounds))


def read_frames(path):
    for time_s, quads in read_in_vtk(path):
        data = quads.GetCellData()
        arrays = [data.GetArray(i) for i in range(data.GetNumberOfArrays())]
        fields = {array.GetName(): vtk_to_numpy(array).astype(float) for array in arrays}
        yield time_s, quads, fields


def test_the_frames_hold_the_water_of_the_report(ombro, tmp_path):
    write_scene(tmp_path)
    reports = [ombro.json(*RUN[:-2], "--duration", 0), ombro.json(*RUN, "--fields-interval", 0.04)]
    frames = [(time, fields) for time, _, fields in read_frames(tmp_path / "f.vtkhdf")]
    assert [time for time, _ in frames] == pytest.approx([0, 0.04, 0.08, 0.1])
    for report, (_, fields) in zip(reports, [frames[0], frames[-1]], strict=True):
        ground, is_column = report["ground"], fields["is_column"] == 1
        water = fields["depth"] * fields["area"]
        assert (is_column.sum(), (~is_column).sum()) == (ground["columns"], ground["patches"])
        assert water[is_column].sum() == pytest.approx(ground["columns_m3"], rel=1e-5)
        assert water[~is_column].sum() == pytest.approx(ground["patches_m3"], rel=1e-5)
        assert fields["soaked"] @ fields["area"] == pytest.approx(ground["pores_m3"], rel=1e-5)
        assert fields["wetness"] @ fields["area"] == pytest.approx(ground["wet_m2"], rel=1e-3)
        assert fields["velocity"].shape == (len(water), 3)
    facts = ombro.json("inspect", "f.vtkhdf")
    assert (facts["type"], facts["frames"], facts["cells"]) == ("fields", 4, len(water))
    with h5py.File(tmp_path / "f.vtkhdf") as file:
        assert file["VTKHDF/CellData/deposited"].attrs["units"] == b"m"
        names = file["ombro_fields/material_names"].asstr()[:]
        assert set(names[fields["material"].astype(int)]) == {"asphalt", "brick"}
        assert f"{file['ombro_fields/state_hash'][-1]:016x}" == reports[-1]["state_hash"]


@pytest.mark.parametrize("middle", [(0, 0), (512345.5, -5412345.25)])
def test_from_outside_one_sees_the_wet_side_where_the_surface_is(ombro, tmp_path, middle):
    write_scene(tmp_path, *middle)
    ombro(*RUN)
    ((_, surface, fields),) = read_frames(tmp_path / "f.vtkhdf")
    assert {surface.GetCellType(i) for i in range(surface.GetNumberOfCells())} == {VTK_QUAD}
    origin = np.array([middle[0], 0, middle[1]])
    locator = vtkStaticCellLocator()
    locator.SetDataSet(surface)
    locator.BuildLocator()

    def look(start, end):
        point, cell = [0.0] * 3, reference(0)
        ends = [origin + start, origin + end]
        if not locator.IntersectWithLine(
            *ends, 1e-9, reference(0.0), point, [0.0] * 3, reference(0), cell
        ):
            return None, None
        return point - origin, int(cell)

    # Quads stand a fiftieth of a column off their faces.
    for z in np.linspace(-0.27, 0.27, 5):
        for x, height in [(-0.83, 0), (0.13, 0.5)]:
            point, cell = look([x, 1, z], [x, -1, z])
            assert point[1] == pytest.approx(height + 0.002, abs=1e-5)
            assert fields["is_column"][cell] == 1
            assert fields["deposited"][cell] == pytest.approx(100e-3 * 5.1 / 3600, rel=0.6)
        point, cell = look([-1, 0.31, z], [0, 0.31, z])
        assert point[0] == pytest.approx(-0.302, abs=1e-5)
        assert fields["is_column"][cell] == 0
        assert fields["deposited"][cell] > 0
        _, inner = look([0, 0.31, z], [-1, 0.31, z])
        assert fields["deposited"][inner] == 0
        assert look([-1, 0.51, z], [1, 0.51, z]) == (None, None)


def test_a_full_disk_keeps_the_frames_so_far(ombro, tmp_path):
    write_scene(tmp_path)
    result = ombro(
        *[*RUN, "--fields-interval", 0.01, "--duration", 10],
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
    )
    assert "the disk is full" in result.stderr
    frames = [fields for _, _, fields in read_frames(tmp_path / "f.vtkhdf")]
    assert len(frames) > 2
    assert frames[-1]["deposited"].sum() > frames[0]["deposited"].sum()


def test_a_world_without_water_on_surfaces_has_no_fields(ombro, tmp_path):
    write_scene(tmp_path)
    assert "ground.water is false" in ombro(*RUN, "--set=ground.water=false", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["scene.yaml"]
