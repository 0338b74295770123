"""Columns of NumPy arrays, and their way into pandas."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, KeysView, Mapping
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _arguments
from ._arguments import Vector
from ._errors import InputError, NotFoundError, require

if TYPE_CHECKING:
    import pandas as pd


@dataclasses.dataclass(frozen=True)
class Column:
    name: str
    type: str
    components: int = 1
    unit: str = "1"
    names: tuple[str, ...] = ()

    def empty(self, rows: int) -> NDArray[Any]:
        return np.empty((rows, self.components) if self.components > 1 else rows, self.type)

    @property
    def parts(self) -> list[str]:
        """The names of its components in a pandas frame, which are those of a CSV export."""
        pair = ["_x", "_y"] if self.unit == "px" else ["_across", "_up"]
        axes = {1: [""], 2: pair, 3: ["_x", "_y", "_z"]}[self.components]
        unit = "" if self.unit == "1" else "_" + self.unit.replace("/", "_")
        return [self.name + axis + unit for axis in axes]


def columns_of(described: Mapping[str, Any]) -> dict[str, Column]:
    """From the library's JSON for one table."""
    return {
        each["name"]: Column(
            each["name"],
            each["type"],
            each["components"],
            each["unit"],
            tuple(each.get("names", ())),
        )
        for each in described["columns"]
    }


def choose(table: str, known: Mapping[str, Column], names: Iterable[str] | None) -> list[Column]:
    chosen = list(dict.fromkeys(known if names is None else _arguments.names("columns", names)))
    for name in chosen:
        if name not in known:
            raise NotFoundError(f"{table} has no column {name!r:.80}; it has {', '.join(known)}")
    if not chosen:
        raise InputError(f"no column was chosen; {table} has {', '.join(known)}")
    return [known[name] for name in chosen]


def in_world(position: NDArray[Any], origin_m: Vector) -> NDArray[Any]:
    """Far from zero, a float32 could not hold the sum."""
    return position + np.array(origin_m) if any(origin_m) else position


class Table:
    """Copies of some columns of one table, as NumPy arrays with a row for each drop or cell.

    >>> drops = world.read()
    >>> drops["velocity"].shape
    (5310, 3)
    >>> large = drops[drops["diameter"] > 2e-3]

    A name gives a column; a mask, a slice or an array of indices gives those rows as a new table.
    `len` counts rows. Values are SI. Positions are the world's own: float32, or float64 if the
    domain lies far from zero.
    """

    def __init__(self, name: str, columns: Iterable[tuple[Column, NDArray[Any]]]) -> None:
        pairs = list(columns)
        self.name = name
        self._columns = {column.name: column for column, _ in pairs}
        self._arrays = {column.name: array for column, array in pairs}

    @property
    def units(self) -> dict[str, str]:
        """Each column's unit; "1" if it has none."""
        return {name: column.unit for name, column in self._columns.items()}

    @property
    def codes(self) -> dict[str, tuple[str, ...]]:
        """What the numbers of a column such as "kind" stand for, from 0 on."""
        return {name: column.names for name, column in self._columns.items() if column.names}

    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, key: slice | NDArray[Any] | list[int]) -> Table: ...
    def __getitem__(self, key: str | slice | NDArray[Any] | list[int]) -> NDArray[Any] | Table:
        if isinstance(key, str):
            return self._arrays[choose(self.name, self._columns, key)[0].name]
        rows = key if isinstance(key, slice) else np.atleast_1d(key) if np.size(key) else slice(0)
        return Table(self.name, ((self._columns[n], a[rows]) for n, a in self._arrays.items()))

    def keys(self) -> KeysView[str]:
        """The names of the columns."""
        return self._arrays.keys()

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(next(iter(self._arrays.values())))

    def to_pandas(self) -> pd.DataFrame:
        """A frame with units in its names, such as `position_x_m`, and categories for codes."""
        require("pandas", "pandas")
        import pandas as pd

        data: dict[str, Any] = {}
        for name, column in self._columns.items():
            array = self._arrays[name]
            if column.names:
                data[name] = _categories(array, column.names)
            elif name == "state_hash":
                data[name] = [f"{value:016x}" for value in array.tolist()]
            else:
                parts = array.reshape(len(array), column.components).T
                data.update(zip(column.parts, parts, strict=True))
        return pd.DataFrame(data)

    def __repr__(self) -> str:
        columns = (n if unit == "1" else f"{n} ({unit})" for n, unit in self.units.items())
        return f"<ombro.Table {self.name}: {len(self):,} rows of {', '.join(columns)}>"


def _categories(codes: NDArray[Any], names: tuple[str, ...]) -> Any:
    """An object and a pane may share a name, and a code past the names becomes a missing value."""
    import pandas as pd

    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    lookup = np.array([*(places[name] for name in names), -1], np.int32)
    known = np.where((codes >= 0) & (codes.astype(np.int32) < len(names)), codes, np.int32(-1))
    return pd.Categorical.from_codes(lookup[known], pd.Index(places))
