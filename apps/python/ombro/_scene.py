"""Scenes."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from ctypes import c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, _arguments, _parameters
from ._arguments import Doubles, PathLike, pointer
from ._errors import InputError, NotFoundError
from ._handle import free_with
from ._library import c, read_text, read_texts


def _open(source: bytes, scene: c_void_p) -> None:
    kind = c.source_of(source)
    if kind == _abi.SOURCE_SNAPSHOT:
        c.snapshot_scene(source, scene)
    elif kind == _abi.SOURCE_TRACE:
        reader = c_void_p()
        try:
            c.trace_reader_open(source, reader)
            c.trace_reader_scene(reader, scene)
        finally:
            c.trace_reader_close(reader)
    else:
        c.scene_open(source, scene)


class Scene:
    """The parameters from which a `World` is made, set and read by key.

    >>> scene = Scene("shelter", {"rain.rate_mm_h": 40})
    >>> scene["wind.velocity_m_s"] = (3, 0, 0)
    >>> scene["objects.roof.material"] = "glass"

    A key carries its unit; `parameters()` lists them all. Items of lists go by name, and a new name
    adds one. None restores a default. A key reads as None if it has no value, or one that is
    derived when a world is made. Scenes can be copied, compared and pickled.

    Args:
        source: A built-in scene's name; the path of a scene file, model, rain record, wind field,
            snapshot or trace; a dict laid out like a scene file; another scene; or None for rain in
            empty air.
        changes: As `update` takes them.
    """

    _base: str | None = None

    def __init__(
        self,
        source: Scene | PathLike | Mapping[str, Any] | None = None,
        changes: Mapping[str, Any] | None = None,
    ) -> None:
        self._begin()
        if isinstance(source, Scene):
            with source._lock:
                c.scene_copy(source._pointer, self._pointer)
            self._base = source._base
        elif source is None or isinstance(source, Mapping):
            self._read_dict(source or {})
        else:
            _open(_arguments.path(source), self._pointer)
            self._note_base(source)
        if changes is not None:
            self.update(changes)

    def _begin(self) -> None:
        self._pointer = c_void_p()
        self._lock = threading.RLock()
        self._if_changed = ""
        free_with(self, c.scene_destroy, self._pointer)

    def _read_dict(self, source: Mapping[str, Any]) -> None:
        dotted = {key: value for key, value in source.items() if "." in str(key)}
        nested = {key: value for key, value in source.items() if key not in dotted}
        try:
            c.scene_parse(_parameters.to_yaml(nested), self._pointer)
        except InputError as error:
            raise InputError(str(error).removeprefix("scene:1: ")) from None
        self._note_base(nested.get("base"))
        self.update(dotted)

    def _note_base(self, base: PathLike | None) -> None:
        """A model file's ground is fitted later. No value says so, so `to_dict` names the base."""
        if base and {"model", "ground"} <= set(self.names("objects")):
            path = _arguments.path(base)
            if os.path.isfile(path) and c.source_of(path) == _abi.SOURCE_SCENE:
                self._base = os.path.abspath(os.fsdecode(path))

    @classmethod
    def _made_by(cls, create: Callable[[c_void_p], None], if_changed: str = "") -> Scene:
        scene = cls.__new__(cls)
        scene._begin()
        create(scene._pointer)
        scene._if_changed = if_changed
        return scene

    @classmethod
    def parse(cls, text: str) -> Scene:
        """From the YAML or JSON of a scene file. Its paths start at the working directory."""
        return cls._made_by(lambda new: c.scene_parse(_arguments.text("the scene", text), new))

    def __getitem__(self, key: str) -> Any:
        with self._lock:
            return _parameters.get(self._pointer, key)

    def __setitem__(self, key: str, value: object) -> None:
        self.update({key: value})

    def __contains__(self, key: object) -> bool:
        try:
            self[str(key)]
        except NotFoundError:
            return False
        return True

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def keys(self) -> list[str]:
        """Every key that this scene can be asked for, those of its items included."""
        names = {name: self.names(name) for name in _parameters.list_names()}
        return [
            key.replace(".NAME.", f".{item}.")
            for key in _parameters.parameters()
            for item in names.get(key.split(".")[0], [""])
        ]

    def names(self, list_name: str) -> tuple[str, ...]:
        """The items of a list, such as "objects", "gauges" or "cameras"."""
        _arguments.choice("the list", list_name, _parameters.list_names())
        with self._lock:
            return read_texts(c.scene_item_name, self._pointer, list_name.encode())

    def update(self, changes: Mapping[str, Any]) -> None:
        """Sets several keys, or none if one is refused.

        They may have dots, or be nested: `{"rain.rate_mm_h": 40, "wind": {"gust_m_s": 1}}`.
        """
        if self._if_changed:
            raise InputError(self._if_changed)
        settings = _parameters.settings(changes)
        with self._lock:
            trial = Scene(self) if len(settings) > 1 else self
            for key, value in settings:
                c.scene_set(trial._pointer, key, value)
            self._pointer.value, trial._pointer.value = trial._pointer.value, self._pointer.value

    def copy(self, changes: Mapping[str, Any] | None = None) -> Scene:
        """Another scene, with these changes."""
        return Scene(self, changes)

    def to_dict(self) -> dict[str, Any]:
        """Every value, laid out like a scene file.

        The defaults are among them, and in a scene made from the dict count as chosen: see `save`.
        """
        scene: dict[str, Any] = {}
        with self._lock:
            lists: dict[str, dict[str, dict[str, Any]]] = {
                name: {item: {"name": item} for item in self.names(name)}
                for name in _parameters.list_names()
            }
            values = {key: value for key in self if (value := self[key]) is not None}
        if self._base and not any(values["objects.ground.position_m"]):
            scene["base"] = self._base
            del values["objects.ground.position_m"]
        for key, value in values.items():
            group, _, rest = key.partition(".")
            item, _, name = rest.rpartition(".")
            members = lists[group][item] if group in lists else scene.setdefault(group, {})
            members[name] = list(value) if isinstance(value, tuple) else value
        return scene | {name: list(items.values()) for name, items in lists.items()}

    def save(self, path: PathLike, *, defaults: bool = True, force: bool = False) -> None:
        """Writes YAML. `force` lets it replace a file.

        With `defaults` it states every parameter, and those then count as chosen: sim.duration_s
        no longer follows a rain record, for example. Without, it states only what was given.
        """
        flags = _arguments.write_flags(force) | (0 if defaults else _abi.OMIT_DEFAULTS)
        with self._lock:
            c.scene_save(self._pointer, _arguments.path(path), flags)

    def spectrum(self, edges_m: ArrayLike) -> Doubles:
        """Raindrops per m³ between each two diameters, by the scene's size distribution."""
        edges = _arguments.edges(edges_m)
        drops = np.empty(len(edges) - 1)
        with self._lock:
            c.scene_spectrum(self._pointer, pointer(edges), len(drops), pointer(drops))
        return drops

    def fall_speeds(self, diameter_m: ArrayLike) -> Doubles:
        """Terminal speeds in m/s by the scene's drag law and air, for 10 µm to 8 mm."""
        diameters = _arguments.doubles("diameter_m", diameter_m)
        speeds = np.empty_like(diameters)
        with self._lock:
            c.scene_fall_speeds(self._pointer, pointer(diameters), diameters.size, pointer(speeds))
        return speeds

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, Scene) else NotImplemented

    __hash__ = None  # type: ignore[assignment]

    def __copy__(self) -> Scene:
        return Scene(self)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            text = read_text(c.scene_text, self._pointer, _abi.OMIT_DEFAULTS)
        return Scene.parse, (text,), {"_base": self._base}

    def __repr__(self) -> str:
        counts = {name: len(self.names(name)) for name in _parameters.list_names()}
        lists = "".join(f", {name}: {count}" for name, count in counts.items() if count)
        rain = f"{self['rain.rate_mm_h']:g} mm/h of {self['rain.distribution']} rain"
        return f"<ombro.Scene: {rain}{lists}>"
