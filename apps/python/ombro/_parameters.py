"""The parameter table, and Python's values as the text that the library reads."""

import dataclasses
import functools
import itertools
import json
import os
import re
import types
from collections.abc import Iterator, Mapping
from ctypes import c_char_p, c_double, c_void_p
from typing import Any

import numpy as np

from . import _arguments
from ._errors import InputError, NotFoundError, NoValueError
from ._library import c

_COMPONENTS = {"number": 1, "integer": 1, "boolean": 1, "vector2": 2, "vector3": 3}
_MAX_NESTING = 8


@dataclasses.dataclass(frozen=True, kw_only=True)
class Parameter:
    """One key of a scene. In a list's key, NAME stands for the item."""

    key: str
    type: str
    """number, integer, boolean, vector2, vector3, choice, numbers, text or path."""
    unit: str
    default: str
    """As a scene file has it; "auto" if it is derived, and "" if there is none."""
    choices: tuple[str, ...]
    minimum: float
    maximum: float
    is_live: bool
    """Whether it can change while a world runs."""
    help: str


@functools.cache
def parameters() -> Mapping[str, Parameter]:
    """Every parameter by its key, as `ombro params` lists them."""
    rows = (
        row.contents for row in itertools.takewhile(bool, map(c.parameter_at, itertools.count()))
    )
    return types.MappingProxyType(
        {
            row.key.decode(): Parameter(
                key=row.key.decode(),
                type=row.type.decode(),
                unit=row.unit.decode(),
                default=row.default_value.decode(),
                choices=tuple((row.choices or b"").decode().split()),
                minimum=row.minimum,
                maximum=row.maximum,
                is_live=bool(row.is_live),
                help=row.help.decode(),
            )
            for row in rows
        }
    )


@functools.cache
def list_names() -> tuple[str, ...]:
    return tuple(dict.fromkeys(key.split(".")[0] for key in parameters() if ".NAME." in key))


def get(scene: c_void_p, key: str) -> Any:
    encoded, parts = _arguments.text("the key", key), key.split(".")
    parameter = parameters().get(f"{parts[0]}.NAME.{parts[-1]}") or parameters().get(key)
    kind = parameter.type if parameter else "text"
    text, numbers = c_char_p(), (c_double * _COMPONENTS.get(kind, 0))()
    try:
        if len(numbers) == 0:
            c.scene_get_text(scene, encoded, text)
            words = (text.value or b"").decode(errors="surrogateescape")
            return tuple(map(float, json.loads(words))) if kind == "numbers" else words
        c.scene_get_numbers(scene, encoded, numbers, len(numbers))
    except NoValueError:
        return None
    except InputError as error:
        raise NotFoundError(str(error)) from None
    if len(numbers) > 1:
        return tuple(numbers)
    return {"number": float, "integer": int, "boolean": bool}[kind](numbers[0])


def _plain(key: str, value: object, depth: int = 0) -> Any:
    """The value in JSON's types."""
    if depth > _MAX_NESTING:
        raise InputError(f"{key:.80} is nested too deep; a scene needs four levels at most")
    if isinstance(value, os.PathLike):
        return os.path.join(os.getcwd(), os.fsdecode(_arguments.path(value)))
    if isinstance(value, str):
        _arguments.text(key, value)
        return value
    if isinstance(value, np.floating):
        return float(str(value))  # as it prints, so that float32's 0.1 stays within a limit of 0.1
    if isinstance(value, np.bool_ | np.integer):
        return value.item()
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Mapping):
        for name in value:
            _arguments.text(f"a key in {key or 'the scene'}", name)
        return {n: _plain(f"{key}.{n}".lstrip("."), v, depth + 1) for n, v in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(key, item, depth + 1) for item in value]
    if hasattr(value, "__array__") and not isinstance(value, np.generic):
        array = np.asarray(value)
        return _plain(key, list(array) if array.ndim else array[()], depth + 1)
    raise InputError(
        f"{key} is {value!r:.80}; give a number, a bool, text, a path, a list of numbers or None"
    )


def to_yaml(scene: Mapping[str, Any]) -> bytes:
    """JSON, in which all text is quoted. YAML takes no surrogate pairs, nor some raw characters."""
    text = json.dumps(_plain("", scene), ensure_ascii=False)
    return re.sub("[\x7f-\uffff]", lambda found: f"\\u{ord(found[0]):04x}", text).encode()


def _settings(key: str, value: Any) -> Iterator[tuple[bytes, bytes]]:
    if key in list_names() and isinstance(value, list):
        if not value or not all(isinstance(item, dict) and "name" in item for item in value):
            raise InputError(
                f"changes to {key} go by name, so give items that each have one; "
                f"Scene({{'base': ..., '{key}': []}}) removes a scene's own"
            )
        for item in value:
            yield from _settings(f"{key}.{item.pop('name')}", item)
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from _settings(f"{key}.{name}" if key else name, member)
    elif value in ("null", "~"):
        raise InputError(
            f"{key} is {value!r}, which a change reads as no value; give None for the default, or "
            "put that text in the dict from which the scene is made"
        )
    else:
        text = value if isinstance(value, str) else json.dumps(value)
        yield _arguments.text("the key", key), _arguments.text(key, text)


def settings(changes: Mapping[str, Any]) -> list[tuple[bytes, bytes]]:
    """Whole keys and their values, from keys with dots, nested dicts or lists of named items."""
    if not isinstance(changes, Mapping):
        raise InputError(f"the changes are {changes!r:.80}; give a dict of keys and values")
    return list(_settings("", _plain("", changes)))
