"""The part of a world that makes it, steps it and changes its parameters."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from ctypes import c_double, c_void_p
from typing import Any, Literal, TypeVar

from . import _abi, _arguments, _parameters
from ._arguments import PathLike, Vector
from ._errors import InputError, warn
from ._handle import Closable, Handle, check_driver, claim_driver
from ._library import c, read_json, read_texts
from ._scene import Scene

T = TypeVar("T")

_BACKENDS = {"auto": _abi.BACKEND_AUTO, "cuda": _abi.BACKEND_CUDA, "cpu": _abi.BACKEND_CPU}

# A GPU's queue is kept short, so that Ctrl-C is prompt.
_STEPS_PER_WAIT = 16
LEGACY_STREAM = 1


def _create(path: bytes | None, scene: Scene, options: _abi.WorldOptions, world: c_void_p) -> None:
    kind = _abi.SOURCE_SCENE if path is None else c.source_of(path)
    if kind == _abi.SOURCE_SNAPSHOT:
        c.snapshot_resume(path, scene._pointer, options, world)
    elif kind == _abi.SOURCE_TRACE:
        reader = c_void_p()
        try:
            c.trace_reader_open(path, reader)
            c.trace_reader_replay(reader, scene._pointer, options, world)
        finally:
            c.trace_reader_close(reader)
    else:
        c.world_create(scene._pointer, options, world)


def world_options(backend: str, device: int, threads: int) -> _abi.WorldOptions:
    options = _abi.WorldOptions(
        backend=_BACKENDS[_arguments.choice("backend", backend, _BACKENDS)],
        device=_arguments.whole("device", device),
        threads=_arguments.whole("threads", threads),
    )
    if backend != "cpu":
        check_driver("CUDA")
    return options


def steps_in(name: str, time_s: float, dt_s: float) -> int:
    """The nearest whole number, but at least one for any time at all, as `ombro run` counts."""
    time_s = _arguments.number(name, time_s)
    if not 0 <= time_s <= 1e7:
        raise InputError(f"{name} is {time_s:g}; give a time from 0 to 1e7 s")
    return max(1, math.floor(time_s / dt_s + 0.5)) if time_s > 0 else 0


class Running(Closable):
    def __init__(
        self,
        source: Scene | PathLike | Mapping[str, Any] | None = None,
        changes: Mapping[str, Any] | None = None,
        *,
        backend: Literal["auto", "cuda", "cpu"] = "auto",
        device: int = 0,
        threads: int = 0,
    ) -> None:
        options = world_options(backend, device, threads)
        scene = Scene(source, changes)
        is_path = source is not None and not isinstance(source, Scene | Mapping)
        path = _arguments.path(source) if is_path else None
        self._notes: tuple[str, ...] = ()
        self._unheard: list[str] = []
        self._recorders: list[Callable[[c_void_p], None]] = []
        self._is_lent = False
        self._handle = Handle("world", c.world_destroy)
        self._handle.open(lambda new: _create(path, scene, options, new))
        self._handle.close_with(self)
        self._call(self._learn)

    def _learn(self, world: c_void_p) -> None:
        origin, report = _abi.VECTOR(), read_json(c.world_report, world)
        c.world_origin(world, origin)
        self._origin_m: Vector = (origin[0], origin[1], origin[2])
        self._backend: str = report["backend"]
        self._device_name: str = report["device"]
        self._dt_s: float = _parameters.get(c.world_scene(world), "sim.dt_s")
        if self._backend == "cuda":
            claim_driver("CUDA")

    def _catch_up(self, world: c_void_p) -> None:
        self._clock: tuple[int, float] = c.world_steps(world), c.world_time_s(world)
        notes = read_texts(c.world_note, world, first=len(self._notes))
        self._notes += notes
        self._unheard += notes

    def _call(self, work: Callable[[c_void_p], T], *, stops_soon: bool = False) -> T:
        def noted(world: c_void_p) -> tuple[T, list[str]]:
            try:
                result = work(world)
            finally:
                self._catch_up(world)
            notes, self._unheard = self._unheard, []
            return result, notes

        result, notes = self._handle.call(noted, stops_soon=stops_soon)
        warn(notes)
        return result

    def _change(self, work: Callable[[c_void_p], T], *, stops_soon: bool = False) -> T:
        """For work that writes to the pool, which others may be reading or about to read."""

        def ordered(world: c_void_p) -> T:
            if self._is_lent:
                c.world_join_stream(world, LEGACY_STREAM)
            try:
                return work(world)
            finally:
                c.world_wait(world)

        return self._call(ordered, stops_soon=stops_soon)

    @property
    def backend(self) -> str:
        """Where it runs: "cuda" or "cpu"."""
        return self._backend

    @property
    def steps(self) -> int:
        """The steps since time zero. Another thread may ask during a run."""
        return self._clock[0]

    @property
    def time_s(self) -> float:
        """The simulated time. Another thread may ask during a run."""
        return self._clock[1]

    @property
    def dt_s(self) -> float:
        """The length of a step."""
        return self._dt_s

    @property
    def origin_m(self) -> Vector:
        """Where the positions in `pool` are measured from: zero, unless the domain is far away."""
        return self._origin_m

    @property
    def notes(self) -> tuple[str, ...]:
        """All that the library has had to say. Each was also issued as an `OmbroWarning`."""
        return self._notes

    @property
    def scene(self) -> Scene:
        """A read-only copy of the scene as it is now, with every derived value resolved."""
        refusal = (
            "a world's scene cannot be changed; write world[key] = value, or change "
            "world.scene.copy() and make a new world"
        )
        return self._call(
            lambda world: Scene._made_by(
                lambda new: c.scene_copy(c.world_scene(world), new), refusal
            )
        )

    def __getitem__(self, key: str) -> Any:
        return self._call(lambda world: _parameters.get(c.world_scene(world), key))

    def __setitem__(self, key: str, value: object) -> None:
        self.update({key: value})

    __iter__ = None

    def update(self, changes: Mapping[str, Any]) -> None:
        """Sets live keys from the next step on. It goes in order, and stops at a refusal."""
        settings = _parameters.settings(changes)

        def work(world: c_void_p) -> None:
            for key, value in settings:
                c.world_set(world, key, value)

        self._change(work)

    def _record(self, world: c_void_p) -> None:
        for recorder in self._recorders:
            recorder(world)

    def step(self, count: int = 1) -> None:
        """Takes steps of `dt_s`, and returns when they are done, on a GPU too.

        Ctrl-C ends it after a whole step, and the world can go on from there.
        """
        count = _arguments.whole("count", count, 0, 2**63 - 1)

        def work(world: c_void_p) -> None:
            for done in range(1, count + 1):
                self._handle.stop_if_abandoned()
                c.world_step(world)
                self._record(world)
                if done % _STEPS_PER_WAIT == 0:
                    c.world_wait(world)
                self._clock = c.world_steps(world), c.world_time_s(world)

        self._change(work, stops_soon=True)

    def run(self, duration_s: float | None = None) -> None:
        """Steps on for this much simulated time, by default for sim.duration_s."""
        if duration_s is None:
            duration_s = self["sim.duration_s"]
        self.step(steps_in("duration_s", duration_s, self._dt_s))

    def step_timed(self, *, stages: bool = False) -> dict[str, float]:
        """Takes one step, and gives its seconds on the back end's clock as "step".

        With `stages` it also gives theirs by name. They then run one by one, which is slower.
        """
        names = read_texts(c.stage_name) if stages else ()
        step_s, stage_s = c_double(), (c_double * len(names))()

        def work(world: c_void_p) -> None:
            c.world_step_timed(world, step_s, stage_s, len(names))
            self._record(world)

        self._change(work)
        return {"step": step_s.value, **dict(zip(names, stage_s, strict=True))}

    def __repr__(self) -> str:
        state = "closed" if self.closed else f"on {self._backend} ({self._device_name})"
        return f"<ombro.World at {self.time_s:g} s, step {self.steps}, {state}>"
