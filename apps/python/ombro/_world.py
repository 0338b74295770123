"""Worlds."""

import dataclasses
import threading
from ctypes import c_void_p
from typing import Any

from numpy.typing import ArrayLike, NDArray

from . import _arguments
from ._adding import Adding
from ._arguments import PathLike
from ._cameras import Size, View, view_of
from ._errors import InputError
from ._library import c
from ._pool import Pool
from ._reading import Reading
from ._render import Renderer
from ._sound import Sound
from ._writers import DisdrometersWriter, FieldsWriter, TraceWriter


@dataclasses.dataclass(frozen=True, kw_only=True)
class ReplayProgress:
    """How far a replay has come, and whether its hashes are the trace's."""

    frames: int
    frames_reached: int
    frames_matched: int
    """Before the first that differs."""
    last_step: int
    """That of the trace's last frame."""
    difference_s: float | None
    """The time of the first frame that differs."""


class World(Adding, Reading):
    """A scene that runs. Making one loads the geometry, fills the air and soaks the surfaces.

    >>> with World("shelter", {"rain.rate_mm_h": 40}) as world:
    ...     world.run(2)
    ...     world["wind.velocity_m_s"] = (3, 0, 0)
    ...     world.run(1)
    ...     drops, picture = world.read(), world.render()

    Keys are read as in a `Scene`, and live ones can be set. Any thread may use a world; calls take
    turns, and release the GIL. It is freed by `close`, or when nothing refers to it.

    Args:
        source: What `Scene` takes. The path of a snapshot resumes that run, and the path of a trace
            replays it from time zero, with its edits.
        changes: As `Scene.update` takes them.
        backend: "auto" is CUDA where it works, and else the CPU. For one sim.max_particles, both
            give the same bits.
        device: The number of the CUDA device.
        threads: On the CPU; 0 for one per core.
    """

    _renderer: Renderer | None = None

    def _learn(self, world: c_void_p) -> None:
        super()._learn(world)
        self._making_renderer = threading.Lock()

    @property
    def pool(self) -> Pool:
        """The airborne particles without a copy."""
        return Pool(self)

    def move(
        self,
        name: str,
        position_m: ArrayLike | None = None,
        rotation_deg: ArrayLike | None = None,
        quaternion: ArrayLike | None = None,
    ) -> None:
        """Says where an object with `driven: true` is at the end of the next step.

        It sweeps there during that step. What is left out stays as it is.

        Args:
            rotation_deg: About x, then y, then z.
            quaternion: x, y, z and w, of length one, in place of those angles.
        """
        if rotation_deg is not None and quaternion is not None:
            raise InputError("rotation_deg and quaternion both give the rotation; keep one")

        def numbers(what: str, values: ArrayLike | None, count: int) -> Any:
            if values is None:
                return None
            array = _arguments.doubles(what, values)
            if array.shape != (count,):
                raise InputError(f"{what} is {values!r:.80}; give {count} numbers")
            return _arguments.pointer(array)

        turn = (
            ("rotation_deg", rotation_deg, 3)
            if quaternion is None
            else ("quaternion", quaternion, 4)
        )
        text, position = _arguments.text("name", name), numbers("position_m", position_m, 3)
        rotation = numbers(*turn)
        self._change(lambda world: c.world_move(world, text, position, rotation, turn[2]))

    def view(self, camera: str | None = None, *, time_s: float | None = None) -> View:
        """One of the scene's cameras by name, or its first, where it is now or at another time."""
        return self._call(lambda world: view_of(world, camera, time_s))

    def render(
        self,
        camera: View | str | None = None,
        *,
        size: Size | None = None,
        layer: str = "color",
    ) -> NDArray[Any]:
        """Draws the world as it stands, and gives (height, width, 3) bytes of sRGB.

        Args:
            camera: A `View`, the name of one of the scene's cameras, or None for its first.
            size: Width and height in pixels; by default the camera's own, or 1920 x 1080.
            layer: Another of those that `Renderer.read` lists, such as "depth".
        """
        self._handle.check_process()
        with self._making_renderer:
            if self._renderer is None:
                self._renderer = Renderer(self)
                self._renderer._kept_alive = None  # A cycle would keep the memory taken.
        return self._renderer.render(camera, size=size, layer=layer)

    def listen(self, camera: str | None = None) -> Sound:
        """Hears the impacts from now on at one of the scene's cameras, by default its first.

        A world has one listener at a time.
        """
        return Sound(self, camera)

    def record_trace(
        self,
        path: PathLike,
        *,
        interval_s: float | None = None,
        fraction: float | None = None,
        force: bool = False,
    ) -> TraceWriter:
        """Writes the drops and their impacts from now on, as the world's trace.* keys say.

        The file is finished when the writer or the world is closed.

        Args:
            interval_s: Sets trace.interval_s, the time between frames.
            fraction: Sets trace.fraction, the share of the drops that is kept. By default that is
                as many as fit in 1 GB over sim.duration_s.
            force: Lets it replace a file.
        """
        keys = {"trace.interval_s": interval_s, "trace.fraction": fraction}
        given = {key: value for key, value in keys.items() if value is not None}
        before = {key: self[key] for key in given}
        self.update(given)
        try:
            return TraceWriter(self, path, force=force)
        except BaseException:
            self.update(before)
            raise

    def record_fields(
        self, path: PathLike, *, interval_s: float | None = None, force: bool = False
    ) -> FieldsWriter:
        """Writes the water on surfaces as VTKHDF: at the end, and with an interval also so often.

        The file appears when the writer or the world is closed. `force` lets it replace one.
        """
        return FieldsWriter(self, path, interval_s=interval_s, force=force)

    def record_disdrometers(
        self, path: PathLike, *, interval_s: float = 1, force: bool = False
    ) -> DisdrometersWriter:
        """Writes what the scene's disdrometers measure from now on as CSV, a row for each interval.

        Closing the writer or the world adds what is left of the last. `force` lets it replace a
        file.
        """
        return DisdrometersWriter(self, path, interval_s=interval_s, force=force)

    def save_snapshot(self, path: PathLike, *, force: bool = False) -> None:
        """Writes all that `World(path)` needs to go on. `force` lets it replace a file."""
        name, flags = _arguments.path(path), _arguments.write_flags(force)
        self._call(lambda world: c.snapshot_save(world, name, flags))

    def replay_progress(self) -> ReplayProgress | None:
        """None unless this world was made from a trace."""

        def work(world: c_void_p) -> ReplayProgress | None:
            if not (found := c.world_replay_progress(world)):
                return None
            facts = {
                f.name: getattr(found.contents, f.name) for f in dataclasses.fields(ReplayProgress)
            }
            if facts["difference_s"] < 0:
                facts["difference_s"] = None
            return ReplayProgress(**facts)

        return self._call(work)

    def finish_edits(self) -> None:
        """In a replay, makes the edits that followed this step's frame, as the next step would."""
        self._change(c.world_finish_edits)
