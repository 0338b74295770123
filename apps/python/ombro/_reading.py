"""The part of a world that measures it and copies its tables. None of it changes the world."""

import dataclasses
import functools
from collections.abc import Iterable
from ctypes import c_char_p, c_size_t, c_uint64, c_void_p
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, _arguments
from ._arguments import Doubles, Vector, number, pointer, vector
from ._errors import NotFoundError
from ._library import c, read_json, read_number, read_texts
from ._running import Running
from ._table import Column, Table, choose, columns_of, in_world

KINDS = {
    "rain": _abi.KIND_RAIN,
    "splash": _abi.KIND_SPLASH,
    "drip": _abi.KIND_DRIP,
    "glass": _abi.KIND_GLASS,
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Drop:
    """One drop, at one moment."""

    id: int
    kind: str
    """rain, splash, drip or glass."""
    position_m: Vector
    velocity_m_s: Vector
    diameter_m: float
    """Of a sphere of its volume."""
    weight: float
    """How many real drops it stands for."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Hit:
    """Where a straight path meets a surface."""

    position_m: Vector
    normal: Vector
    """To the side that the path came from."""
    object: str
    """The object's or pane's name."""
    material: str
    pane: int | None
    """Its place in `World.pane_names`, if it is a pane."""


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False)
class SizeCounts:
    """The drops of one kind in the domain, by diameter. A bin holds its lower edge."""

    edges_m: Doubles
    drops: Doubles
    """Real drops."""
    particles: Doubles
    """The same without weights. A bin's relative sampling error is 1 / sqrt(particles)."""


def _drop(found: _abi.Drop) -> Drop | None:
    if not found.id:
        return None
    return Drop(
        id=found.id,
        kind=list(KINDS)[found.kind],
        position_m=tuple(found.position_m),
        velocity_m_s=tuple(found.velocity_m_s),
        diameter_m=found.diameter_m,
        weight=found.weight,
    )


@functools.cache
def _tables() -> dict[str, dict[str, Column]]:
    return {name: columns_of(t) for name, t in read_json(c.describe_arrays)["tables"].items()}


class Reading(Running):
    def report(self) -> dict[str, Any]:
        """All measurements since time zero, as `ombro run --json` prints them."""
        return self._call(lambda world: dict(read_json(c.world_report, world)))

    def measure(self, name: str) -> float:
        """One number of the report, such as "gauges.open.rate_mm_h" or "water_m3.airborne"."""
        encoded = _arguments.text("the name", name)
        return self._call(lambda world: read_number(c.world_measure, world, encoded))

    def state_hash(self) -> str:
        """16 hexadecimal digits, equal for one release, scene and step on any back end."""
        value = c_uint64()
        self._call(lambda world: c.world_hash(world, value))
        return f"{value.value:016x}"

    def read(self, table: str = "drops", *, columns: Iterable[str] | None = None) -> Table:
        """Copies a table as it stands, with all of its columns unless some are named.

        Args:
            table: "drops", for the particles in the air, with "id", "position", "velocity",
                "diameter", "weight" and "kind"; or "glass_drops", "glass_particles", "ground",
                "ripples" or "resolved_particles". A particle in the air stands for "weight" real
                drops, so sum weights, not rows.
        """
        if not isinstance(table, str) or table not in _tables():
            raise NotFoundError(
                f"a world has no table {table!r:.80}; it has {', '.join(_tables())}"
            )
        chosen = choose(table, _tables()[table], columns)

        def work(world: c_void_p) -> Table:
            rows, count = c_size_t(), len(chosen)
            c.world_read_table(world, table.encode(), None, None, 0, 0, rows)
            arrays = [column.empty(rows.value) for column in chosen]
            names = (c_char_p * count)(*(column.name.encode() for column in chosen))
            values = (c_void_p * count)(*(array.ctypes.data for array in arrays))
            c.world_read_table(world, table.encode(), names, values, count, rows.value, rows)
            for i, column in enumerate(chosen):
                if column.name == "position":
                    arrays[i] = in_world(arrays[i], self.origin_m)
                elif column.name == "pane":
                    panes = read_texts(c.world_pane_name, world)
                    chosen[i] = dataclasses.replace(column, names=panes)
                elif column.name == "drop":
                    drops = read_texts(c.scene_item_name, c.world_scene(world), b"resolved_drops")
                    chosen[i] = dataclasses.replace(column, names=drops)
            return Table(table, zip(chosen, arrays, strict=True))

        return self._call(work)

    def find(self, id: int) -> Drop | None:
        """The drop with this id, in the air or on glass; None once it is gone."""
        wanted, found = _arguments.drop_id(id), _abi.Drop()
        self._call(lambda world: c.world_find(world, wanted, found))
        return _drop(found)

    def pick(
        self,
        apex_m: ArrayLike,
        direction: ArrayLike,
        *,
        spread: float = 0.01,
        exposure_s: float = 0,
        lag_s: float = 0,
    ) -> Drop | None:
        """The drop that someone pointing from the apex means, or None. Opaque surfaces hide drops.

        Args:
            spread: The radius of the cone in which to look, over the distance along it.
            exposure_s, lag_s: As in a `View`: a drop is met anywhere along its streak.
        """
        found = _abi.Drop()
        cone = _abi.Pick(
            apex_m=vector("apex_m", apex_m),
            direction=vector("direction", direction),
            spread=number("spread", spread),
            exposure_s=number("exposure_s", exposure_s),
            lag_s=number("lag_s", lag_s),
        )
        self._call(lambda world: c.world_pick(world, cone, found))
        return _drop(found)

    def cast(self, from_m: ArrayLike, to_m: ArrayLike) -> Hit | None:
        """The first surface between two points, as a drop would meet it; or None."""
        ends = _abi.VECTOR(*vector("from_m", from_m)), _abi.VECTOR(*vector("to_m", to_m))

        def work(world: c_void_p) -> Hit | None:
            hit = _abi.Hit()
            c.world_cast(world, *ends, hit)
            if hit.object is None:
                return None
            return Hit(
                position_m=tuple(hit.position_m),
                normal=tuple(hit.normal),
                object=hit.object.decode(),
                material=hit.material.decode(),
                pane=None if hit.pane < 0 else hit.pane,
            )

        return self._call(work)

    def count_sizes(
        self, edges_m: ArrayLike, *, kind: Literal["rain", "splash", "drip"] = "rain"
    ) -> SizeCounts:
        """Counts drops in up to 128 bins of diameter, without copying them.

        Raindrops over `rain_volume_m3()` compare with `Scene.spectrum`.
        """
        code = KINDS[_arguments.choice("kind", kind, list(KINDS)[:3])]
        edges = _arguments.edges(edges_m)
        drops, particles = np.empty((2, len(edges) - 1))
        self._call(
            lambda world: c.world_count_sizes(
                world, code, pointer(edges), len(drops), pointer(drops), pointer(particles)
            )
        )
        return SizeCounts(edges_m=edges, drops=drops, particles=particles)

    def rain_volume_m3(self) -> float:
        """The part of the domain that rain reaches in the present wind, to 0.3% of the whole."""
        return self._call(lambda world: read_number(c.world_rain_volume, world))

    def copy_rate(self) -> float:
        """Times a plain copy in the back end's memory: bytes read plus bytes written, a second."""
        return self._call(lambda world: read_number(c.world_copy_rate, world))

    def available_bytes(self) -> int:
        """How much of the back end's memory is free."""
        return int(self._call(lambda world: read_number(c.world_available_bytes, world)))
