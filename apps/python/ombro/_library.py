"""Loads the libraries, and turns their statuses into exceptions. A call releases the GIL."""

import ctypes
import functools
import itertools
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _abi, _errors

_EXCEPTIONS = {
    _abi.BAD_INPUT: _errors.InputError,
    _abi.UNAVAILABLE: _errors.UnavailableError,
    _abi.NO_MEMORY: _errors.OutOfMemoryError,
    _abi.IO_ERROR: _errors.OutputError,
    _abi.DEVICE_ERROR: _errors.DeviceError,
    _abi.NO_VALUE: _errors.NoValueError,
}


def package_file(name: str, if_absent: str = "") -> Path:
    """An editable install has two folders, of which the second holds what was built."""
    for folder in sys.modules[__name__.rpartition(".")[0]].__path__:
        if (path := Path(folder, name)).exists():
            return path
    raise _errors.UnavailableError(
        if_absent
        or f"the package in {Path(__file__).parent} lacks {name}; install Ombro with pip, or "
        "build it with CMake and put BUILD/python on PYTHONPATH"
    )


def _load(path: Path) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise _errors.UnavailableError(
            f"{path.name} cannot be loaded: {error}. Install the system's package of that library, "
            "or a wheel built with -C cmake.define.OMBRO_BUNDLE=ON, which brings its own"
        ) from None


@functools.cache
def _simulation() -> ctypes.CDLL:
    return _load(package_file("lib/libombro.so.0"))


@functools.cache
def _rendering() -> ctypes.CDLL:
    absent = "this Ombro was built with OMBRO_GRAPHICS=OFF; build it with ON to draw pictures"
    return _load(package_file("lib/libombro_render.so.0", absent))


def _raising(function: Callable[..., int]) -> Callable[..., None]:
    def call(*arguments: object) -> None:
        error = _abi.Error()
        if status := function(*arguments, error):
            message = error.message.decode(errors="replace")
            if message.endswith(" with --force"):
                message = message.removesuffix("--force") + "force=True"
            raise _EXCEPTIONS.get(status, _errors.Error)(message)

    return call


class _Functions:
    """`c.world_step` is ombro_world_step. The renderer is loaded only once it is needed."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name in _abi.RENDERING:
            library, (result, *arguments) = _rendering(), _abi.RENDERING[name]
        elif name in _abi.SIMULATION:
            library, (result, *arguments) = _simulation(), _abi.SIMULATION[name]
        else:
            raise AttributeError(name)
        function = library["ombro_" + name]
        can_fail = result is _abi.STATUS
        function.restype = ctypes.c_int if can_fail else result
        function.argtypes = [*arguments, ctypes.POINTER(_abi.Error)] if can_fail else arguments
        bound: Callable[..., Any] = _raising(function) if can_fail else function
        setattr(self, name, bound)
        return bound


c = _Functions()


def read_text(function: Callable[..., None], *arguments: object) -> str:
    text = ctypes.c_char_p()
    function(*arguments, text)
    try:
        return (text.value or b"").decode()
    finally:
        c.free(text)


def read_json(function: Callable[..., None], *arguments: object) -> Any:
    return json.loads(read_text(function, *arguments) or "null")


def read_texts(
    function: Callable[..., bytes | None], *arguments: object, first: int = 0
) -> tuple[str, ...]:
    """From a function whose last argument is an index, and that gives NULL past the end."""
    texts: list[str] = []
    for index in itertools.count(first):
        if (text := function(*arguments, index)) is None:
            break
        texts.append(text.decode(errors="replace"))
    return tuple(texts)


def read_number(function: Callable[..., None], *arguments: object) -> float:
    number = ctypes.c_double()
    function(*arguments, number)
    return number.value
