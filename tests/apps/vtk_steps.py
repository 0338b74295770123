"""Reads a VTKHDF file with VTK's own reader."""

from vtkmodules.vtkIOHDF import vtkHDFReader


def read_in_vtk(path):
    """Gives the time and the data of each step."""
    reader = vtkHDFReader()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    for step in range(reader.GetNumberOfSteps()):
        reader.SetStep(step)
        reader.Update()
        yield reader.GetTimeValue(), reader.GetOutput()
