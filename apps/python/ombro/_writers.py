"""Files that a world writes as it steps."""

import os
from collections.abc import Callable
from ctypes import c_void_p
from pathlib import Path

from . import _arguments
from ._arguments import PathLike
from ._errors import InputError
from ._handle import Closable, Handle
from ._library import c
from ._running import Running, steps_in


class _Writer(Closable):
    """It does not keep its world alive, and the world finishes the file when it goes."""

    def _begin(
        self,
        world: Running,
        path: PathLike,
        create: Callable[[c_void_p, bytes, c_void_p], None],
        record: Callable[[c_void_p], None],
        finish: Callable[[c_void_p], None],
    ) -> None:
        encoded, recorders, parent = _arguments.path(path), world._recorders, world._handle

        def begin(new: c_void_p) -> None:
            create(parent.pointer, encoded, new)
            recorders.append(record)
            record(parent.pointer)

        def end(writer: c_void_p) -> None:
            recorders.remove(record)
            finish(writer)

        self._path = Path(os.fsdecode(encoded)).absolute()
        self._handle = Handle(type(self).__name__, end, parent)
        self._handle.open(begin)
        world._call(lambda _: None)  # for the notes

    @property
    def path(self) -> Path:
        """The file."""
        return self._path

    def __repr__(self) -> str:
        return f"<ombro.{type(self).__name__} {str(self._path)!r}{', closed' * self.closed}>"


class TraceWriter(_Writer):
    """A trace that is being written. `World.record_trace` makes one; close it before reading it."""

    def __init__(self, world: Running, path: PathLike, *, force: bool = False) -> None:
        def create(source: c_void_p, name: bytes, new: c_void_p) -> None:
            c.trace_open(source, name, _arguments.write_flags(force), new)
            self._forecast: tuple[float, float] = c.trace_fraction(new), c.trace_expected_bytes(new)

        self._begin(
            world, path, create, lambda _: c.trace_record(self._handle.pointer), c.trace_close
        )

    @property
    def fraction(self) -> float:
        """The share of the drops that it keeps. Their weights make up for the others."""
        return self._forecast[0]

    @property
    def expected_bytes(self) -> float:
        """Its likely size after sim.duration_s."""
        return self._forecast[1]


class FieldsWriter(_Writer):
    """The water on surfaces, as it is being written. `World.record_fields` makes one."""

    def __init__(
        self,
        world: Running,
        path: PathLike,
        *,
        interval_s: float | None = None,
        force: bool = False,
    ) -> None:
        every = 0 if interval_s is None else steps_in("interval_s", interval_s, world.dt_s)
        if interval_s is not None and not every:
            raise InputError("interval_s is 0; give a time, or None for one frame at the end")
        first, self._source = world.steps, world._handle.pointer

        def create(source: c_void_p, name: bytes, new: c_void_p) -> None:
            c.fields_open(source, name, _arguments.write_flags(force), new)

        def record(source: c_void_p) -> None:
            if every and (c.world_steps(source) - first) % every == 0:
                c.fields_record(self._handle.pointer, source)

        def finish(fields: c_void_p) -> None:
            try:
                c.fields_record(fields, self._source)
            finally:
                c.fields_close(fields)

        self._begin(world, path, create, record, finish)

    def record(self) -> None:
        """Adds a frame now, unless this step has one."""
        self._handle.call(lambda fields: c.fields_record(fields, self._source))


class DisdrometersWriter(_Writer):
    """The disdrometers' CSV, as it is being written. `World.record_disdrometers` makes one."""

    def __init__(
        self, world: Running, path: PathLike, *, interval_s: float = 1, force: bool = False
    ) -> None:
        if not (every := steps_in("interval_s", interval_s, world.dt_s)):
            raise InputError("interval_s is 0; give the length of a row")
        first, pointer = world.steps, world._handle.pointer

        def create(source: c_void_p, name: bytes, new: c_void_p) -> None:
            c.disdrometers_open(source, name, _arguments.write_flags(force), new)

        def record(source: c_void_p) -> None:
            if (c.world_steps(source) - first) % every == 0:
                c.disdrometers_record(self._handle.pointer, source)

        def finish(readings: c_void_p) -> None:
            try:
                c.disdrometers_record(readings, pointer)
            finally:
                c.disdrometers_close(readings)

        self._begin(world, path, create, record, finish)
