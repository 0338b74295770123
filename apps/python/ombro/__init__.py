"""Ombro: rain, drop by drop, in physical units.

>>> import ombro
>>> with ombro.World("shelter", {"rain.rate_mm_h": 40}) as world:
...     with world.record_trace("shelter.vtkhdf"):
...         world.run(2)
...     drops, picture = world.read(), world.render()
>>> impacts = ombro.Trace("shelter.vtkhdf").read_pandas("impacts")

A `Scene` holds parameters, a `World` runs one, a `Trace` reads a recorded run, and `plot` draws
figures of either. An `Augmenter` puts rain over photos, and a `CatchMap` maps the rain on a
building. Axes are right-handed with y up. Values are SI unless a name says otherwise.
"""

from . import plot
from ._augment import Augmenter
from ._cameras import Lens, View
from ._catch import CatchMap
from ._errors import (
    ClosedError,
    DeviceError,
    Error,
    InputError,
    MissingExtraError,
    NotFoundError,
    OmbroWarning,
    OutOfMemoryError,
    OutputError,
    UnavailableError,
)
from ._facts import describe_machine, inspect, version
from ._lineage import Lineage
from ._parameters import Parameter, parameters
from ._pool import Pool, PoolColumn
from ._reading import Drop, Hit, SizeCounts
from ._render import Renderer
from ._scene import Scene
from ._sound import Sound
from ._table import Table
from ._trace import Trace
from ._world import ReplayProgress, World
from ._writers import DisdrometersWriter, FieldsWriter, TraceWriter

__version__ = version()

__all__ = [
    "Augmenter",
    "CatchMap",
    "ClosedError",
    "DeviceError",
    "DisdrometersWriter",
    "Drop",
    "Error",
    "FieldsWriter",
    "Hit",
    "InputError",
    "Lens",
    "Lineage",
    "MissingExtraError",
    "NotFoundError",
    "OmbroWarning",
    "OutOfMemoryError",
    "OutputError",
    "Parameter",
    "Pool",
    "PoolColumn",
    "Renderer",
    "ReplayProgress",
    "Scene",
    "SizeCounts",
    "Sound",
    "Table",
    "Trace",
    "TraceWriter",
    "UnavailableError",
    "View",
    "World",
    "describe_machine",
    "inspect",
    "parameters",
    "plot",
]

# Tracebacks and pickles then name them as users do.
for _class in (
    Scene,
    OmbroWarning,
    Error,
    NotFoundError,
    MissingExtraError,
    *Error.__subclasses__(),
):
    _class.__module__ = __name__
