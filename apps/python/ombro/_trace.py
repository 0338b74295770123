"""Traces, opened for reading."""

from __future__ import annotations

from collections.abc import Iterable
from ctypes import c_double
from typing import Any, Literal

from . import _abi, _arguments
from ._arguments import PathLike
from ._errors import InputError, warn
from ._library import c, read_json
from ._lineage import Lineage, follow
from ._scene import Scene
from ._table import Table
from ._trace_tables import Rows, TraceTables, time_range
from ._world import World


class Trace(TraceTables):
    """A recorded run. Only what is asked for is read, so the file may be larger than memory.

    >>> with Trace("shelter.vtkhdf") as trace:
    ...     drops = trace.read_pandas(frame=-1)
    ...     impacts = trace.read_pandas("impacts", start_s=1, end_s=2)
    ...     lineage = trace.follow(impacts["id"].iloc[0])

    `len` counts its frames. `World(path)` replays it.
    """

    def edits(self) -> list[dict[str, Any]]:
        """What was done to the run: its "step", "time_s", "frame" and "kind", and any "key"."""
        return self._handle.call(lambda it: list(read_json(c.trace_reader_edits, it, 0, 2**63)))

    def scene(self, frame: int | None = None) -> Scene:
        """The resolved scene at time zero, or with the keys that had been set before a frame."""
        scene = self._handle.call(
            lambda it: Scene._made_by(lambda new: c.trace_reader_scene(it, new))
        )
        if frame is not None:
            index = self._frame(frame)
            for edit in self.edits():
                if edit["kind"] == "set" and edit["frame"] <= index:
                    c.scene_set(scene._pointer, edit["key"].encode(), edit["value"].encode())
        return scene

    def follow(self, id: int) -> Lineage:
        """The track and the impacts of one airborne drop, and of all the splash that came of it."""
        wanted = _arguments.drop_id(id)

        def select(table: str, rows: Rows) -> Table:
            return self._select(table, None, range(len(self)), rows)

        return follow(wanted, select, self._times_s, self.tables)

    def show(self, frame: int, world: World) -> None:
        """Makes a replay, `World(trace.path)`, look as a frame did, without simulating.

        It can then be drawn and read, but no longer stepped.
        """
        if not isinstance(world, World):
            raise InputError(f"the world is {world!r:.80}; give World(trace.path)")
        index = self._frame(frame)
        # The world's thread does the work, while this trace's stands still.
        world._change(
            lambda it: self._handle.call(lambda own: c.trace_reader_show(own, index, it), here=True)
        )

    def export(
        self,
        path: PathLike,
        *,
        format: Literal["csv", "ply", "vtkhdf"] | None = None,
        table: str | None = None,
        columns: Iterable[str] | None = None,
        start_s: float | None = None,
        end_s: float | None = None,
        up_axis: Literal["y", "z"] = "y",
        force: bool = False,
    ) -> dict[str, Any]:
        """Streams it into other files as `ombro export` does, and gives their "rows" and so on.

        Args:
            format: CSV, a PLY for each frame, or a compressed copy; by default as the path ends.
            table: By default the drops, or in a compressed copy every table.
            up_axis: "z" turns a PLY for Blender.
            force: Lets it replace files.
        """
        names = None if columns is None else ",".join(_arguments.names("columns", columns))
        texts = {"format": format, "table": table, "columns": names}
        options = _abi.Export(
            flags=_arguments.write_flags(force),
            range_s=(c_double * 2)(*time_range(start_s, end_s)),
            is_z_up=_arguments.choice("up_axis", up_axis, ("y", "z")) == "z",
            progress=_abi.PROGRESS(lambda *_: self._handle.is_abandoned),
            **{key: _arguments.text(key, text) for key, text in texts.items() if text is not None},
        )
        name = _arguments.path(path)
        result = self._handle.call(
            lambda it: dict(read_json(c.trace_reader_export, it, name, options)), stops_soon=True
        )
        warn(result["notes"])
        return result

    def __repr__(self) -> str:
        span = f" from {self._times_s[0]:g} to {self._times_s[-1]:g} s" if len(self) else ""
        state = "closed" if self.closed else "with " + ", ".join(self.tables)
        return f"<ombro.Trace {self._path.name!r}: {len(self)} frames{span}, {state}>"
