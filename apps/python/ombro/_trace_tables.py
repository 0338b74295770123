"""The part of a trace that reads its tables."""

from __future__ import annotations

import copy
import math
import os
from collections.abc import Callable, Iterable, Iterator
from ctypes import c_uint64, c_void_p
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments
from ._arguments import Doubles, PathLike, Vector, number
from ._errors import InputError, NotFoundError
from ._handle import Closable, Handle
from ._library import c, read_json
from ._table import Column, Table, choose, columns_of, in_world

if TYPE_CHECKING:
    import pandas as pd

Rows = dict[str | tuple[str, ...], Callable[[NDArray[Any]], NDArray[np.bool_]]]

_TIME, _FRAME = Column("time", "float64", unit="s"), Column("frame", "int64")
_ROWS_AT_ONCE = 1 << 20


def naming_drops(table: str) -> tuple[str, ...]:
    return ("id", "partner_id", "merged_id") if table == "collisions" else ("id",)


def _with_parts(known: dict[str, Column], names: Iterable[str] | None) -> tuple[Any, list[str]]:
    """The columns to read, and the parts of them to keep, where a name may be "position_y_m"."""
    if names is None:
        return None, []
    names = _arguments.names("columns", names)
    owners = {part: name for name, column in known.items() for part in column.parts}
    parts = (part for name in names for part in (known[name].parts if name in known else [name]))
    return [owners.get(name, name) for name in names], list(dict.fromkeys(parts))


class TraceTables(Closable):
    def __init__(self, path: PathLike) -> None:
        encoded = _arguments.path(path)
        self._path = Path(os.fsdecode(encoded)).absolute()
        self._handle = Handle("trace", c.trace_reader_close)
        self._handle.open(lambda new: c.trace_reader_open(encoded, new))
        self._handle.close_with(self)
        self._facts = self._handle.call(lambda it: read_json(c.trace_reader_describe, it))
        self._columns = {
            name: {"time": _TIME, "frame": _FRAME} | columns_of(table)
            for name, table in self._facts["tables"].items()
        }
        self._times_s: Doubles = self._handle.call(
            lambda it: self._fetch(it, "frames", _TIME, 0, c.trace_reader_frames(it))
        )
        self._times_s.flags.writeable = False

    @property
    def path(self) -> Path:
        """The file."""
        return self._path

    @property
    def times_s(self) -> Doubles:
        """Each frame's time."""
        return self._times_s

    @property
    def tables(self) -> tuple[str, ...]:
        """Those that it holds, of the ones that `read_pandas` lists."""
        return tuple(self._columns)

    def __len__(self) -> int:
        return len(self._times_s)

    def describe(self) -> dict[str, Any]:
        """What `inspect` gives, and each table's rows and columns."""
        return dict(copy.deepcopy(self._facts))

    def frame_at(self, time_s: float) -> int:
        """The last frame at or before the time, or else 0."""
        time_s = number("time_s", time_s)
        return self._handle.call(lambda it: int(c.trace_reader_frame_at(it, time_s)))

    def _frame(self, frame: int) -> int:
        if not len(self):
            raise InputError(f"{self._path} has no frames; its run ended before the first")
        return _arguments.whole("frame", frame, -len(self), len(self) - 1) % len(self)

    def _fetch(
        self, it: c_void_p, table: str, column: Column, first: int, count: int
    ) -> NDArray[Any]:
        values, name = column.empty(count), f"{table}.{column.name}".encode()
        if count:
            c.trace_reader_read(it, name, first, count, values.ctypes.data, values.nbytes)
        return values

    def _spans(self, it: c_void_p, table: str, frames: range) -> Iterator[tuple[int, int, int]]:
        first, count = c_uint64(), c_uint64()
        for frame in frames:
            self._handle.stop_if_abandoned()
            c.trace_reader_rows(it, table.encode(), frame, first, count)
            for done in range(0, count.value, _ROWS_AT_ONCE):
                yield frame, first.value + done, min(_ROWS_AT_ONCE, count.value - done)

    def _known(self, table: str) -> dict[str, Column]:
        if not isinstance(table, str) or table not in self._columns:
            raise NotFoundError(
                f"{self._path} has no table {table!r:.80}; it has {', '.join(self.tables)}"
            )
        return self._columns[table]

    def _select(self, table: str, names: Iterable[str] | None, frames: range, rows: Rows) -> Table:
        """`rows` maps columns to tests, all of which a row must pass in one of their columns."""
        known = self._known(table)
        chosen = choose(table, known, names)
        tests = [(choose(table, known, key), test) for key, test in rows.items()]
        is_events = self._facts["tables"][table]["events"]
        origin_m: Vector = tuple(self._facts["origin_m"])

        def work(it: c_void_p) -> Table:
            def fetch(column: Column, frame: int, first: int, count: int) -> NDArray[Any]:
                if column.name == "time" and not is_events:
                    return np.full(count, self._times_s[frame])
                if column.name == "frame":
                    return np.full(count, frame, np.int64)
                return self._fetch(it, table, column, first, count)

            pieces = {column: [column.empty(0)] for column in chosen}
            for span in self._spans(it, table, frames):
                kept = np.ones(span[2], bool)
                for tested, test in tests:
                    kept &= np.logical_or.reduce([test(fetch(each, *span)) for each in tested])
                for column in chosen if kept.any() else ():
                    values = fetch(column, *span)
                    pieces[column].append(values[kept] if tests else values)
            arrays = {column: np.concatenate(pieces.pop(column)) for column in chosen}
            return Table(
                table,
                (
                    (k, in_world(a, origin_m) if k.name == "position" else a)
                    for k, a in arrays.items()
                ),
            )

        return self._handle.call(work)

    def read(
        self,
        table: str = "drops",
        *,
        frame: int | None = None,
        start_s: float | None = None,
        end_s: float | None = None,
        columns: Iterable[str] | None = None,
        ids: Iterable[int] | None = None,
    ) -> Table:
        """As `read_pandas`, but as NumPy arrays with vectors whole, which needs no pandas."""
        self._known(table)
        frames = range(len(self))
        rows: Rows = {}
        if frame is not None:
            if start_s is not None or end_s is not None:
                raise InputError("give a frame or a range of time, not both")
            frames = range(self._frame(frame), self._frame(frame) + 1)
        elif start_s is not None or end_s is not None:
            start, end = time_range(start_s, end_s)
            # Times are steps times dt_s, so 0.3 s may be a rounding more or less than 0.3.
            start, end = start - 1e-6 * self._facts["dt_s"], end + 1e-6 * self._facts["dt_s"]
            first, last = np.searchsorted(self._times_s, [start, end])
            frames = range(first, min(last + self._facts["tables"][table]["events"], len(self)))
            rows["time"] = lambda time_s: (time_s >= start) & (time_s <= end)
        if ids is not None:
            listed = ids if isinstance(ids, Iterable) else [ids]
            wanted = np.array([_arguments.drop_id(each) for each in listed], np.int64)
            rows[naming_drops(table)] = lambda id: np.isin(id, wanted)
        return self._select(table, columns, frames, rows)

    def read_pandas(
        self,
        table: str = "drops",
        *,
        frame: int | None = None,
        start_s: float | None = None,
        end_s: float | None = None,
        columns: Iterable[str] | None = None,
        ids: Iterable[int] | None = None,
    ) -> pd.DataFrame:
        """Rows of a table as a pandas frame: all of them, unless an argument narrows that.

        The names are those of a CSV export, such as `position_x_m`. Codes become categories, and
        positions are the world's own. A row stands for `weight` real drops, so sum weights, not
        rows.

        Args:
            table: "drops", "glass_drops", "glass_particles" or "resolved_particles", with a row
                for each in each frame; the events "impacts", "collisions" or "glass_events";
                or "frames".
            frame: One frame, where -1 is the last. Its events are those since the frame before.
            start_s, end_s: A range of time, with both its ends.
            columns: Such as `["time_s", "diameter_m", "position"]`, where the last is all three.
            ids: Only these drops; of collisions, those in which one of them took part.
        """
        names, parts = _with_parts(self._known(table), columns)
        found = self.read(table, frame=frame, start_s=start_s, end_s=end_s, columns=names, ids=ids)
        return found.to_pandas()[parts] if columns is not None else found.to_pandas()


def time_range(start_s: float | None, end_s: float | None) -> tuple[float, float]:
    start = 0 if start_s is None else number("start_s", start_s)
    end = math.inf if end_s is None else number("end_s", end_s)
    if not start <= end:
        raise InputError(f"start_s is {start:g} and end_s is {end:g}; give the earlier time first")
    return start, end
