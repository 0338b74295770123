"""Exceptions, and the warning that carries the library's notes."""

import importlib
import os
import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class Error(Exception):
    """The base of Ombro's exceptions. The message gives the place, the cause and the remedy."""


class InputError(Error, ValueError):
    """An argument, scene or file is wrong, or past a limit. Nothing has changed."""


class NotFoundError(InputError, KeyError):
    """No parameter, item, table, column or drop has that name or id."""

    __str__ = Exception.__str__


class NoValueError(Error):
    """A parameter has no value, which the package gives as None."""


class UnavailableError(Error, RuntimeError):
    """This machine or build lacks what was asked for, such as CUDA or OpenGL 4.5."""


class MissingExtraError(UnavailableError, ImportError):
    """pandas or matplotlib is needed, and not installed."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the GPU has no room."""


class OutputError(Error, OSError):
    """A file could not be written. The world is still sound."""


class DeviceError(Error, RuntimeError):
    """CUDA or OpenGL failed. After a failure in a step, the world can only be closed."""


class ClosedError(Error, ValueError):
    """The object has been closed, or belongs to the process from which this one was forked."""


class OmbroWarning(UserWarning):
    """A note from the library: a setting without effect, weighted particles, a slow path."""


def warn(notes: Iterable[str]) -> None:
    """Blames the first line outside this package."""
    for note in notes:
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
            frame, level = frame.f_back, level + 1
        warnings.warn(note, OmbroWarning, stacklevel=level)


def require(module: str, extra: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module}, which cannot be imported; `pip install {module}` adds it, "
            f"as does installing Ombro with the extra [{extra}]"
        ) from error
