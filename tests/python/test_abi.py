"""The bindings against the public headers: every function, struct and constant."""

import ctypes
import re
from pathlib import Path

import pytest

from ombro import _abi, _library

ROOT = Path(__file__).resolve().parents[2]
NUMBERS = {
    "char": ctypes.c_char,
    "double": ctypes.c_double,
    "float": ctypes.c_float,
    "int": ctypes.c_int,
    "size_t": ctypes.c_size_t,
    **{
        f"{name}_t": getattr(ctypes, f"c_{name}") for name in ["int32", "int64", "uint32", "uint64"]
    },
}


def read_headers(folder):
    paths = sorted((ROOT / folder / "include/ombro").glob("*.h"))
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    return re.sub(r"/\*.*?\*/|^#.*?$|\bconst\b", " ", text, flags=re.DOTALL | re.MULTILINE)


HEADERS = read_headers("sim") + read_headers("render")
STRUCTS = dict(re.findall(r"typedef struct (\w+) \{(.*?)\}", HEADERS, re.DOTALL))
OPAQUE = {"void", *re.findall(r"typedef struct (\w+) \1;", HEADERS)}
ENUMS = set(re.findall(r"typedef enum (\w+)", HEADERS))


def class_of(struct):
    return getattr(_abi, struct.removeprefix("ombro_").title().replace("_", ""))


def type_of(base, stars):
    if stars == 1 and (base in OPAQUE or base == "char"):
        return ctypes.c_char_p if base == "char" else ctypes.c_void_p
    if stars:
        return ctypes.POINTER(type_of(base, stars - 1))
    if base in ENUMS:
        return ctypes.c_int
    return None if base == "void" else class_of(base) if base in STRUCTS else NUMBERS[base]


def argument_types(text):
    words = [] if text.strip() == "void" else text.split(",")
    return [type_of(re.search(r"\w+", w)[0], w.count("*") + w.count("[")) for w in words]


def members_of(body):
    for declaration in body.split(";")[:-1]:
        base, names = re.fullmatch(r"\s*(\w+)(.*)", declaration, re.DOTALL).groups()
        if callback := re.fullmatch(r"\s*\(\*(\w+)\)\((.*)\)", names, re.DOTALL):
            yield callback[1], ctypes.CFUNCTYPE(type_of(base, 0), *argument_types(callback[2]))
            continue
        for stars, name, length in re.findall(r"(\**)\s*(\w+)(?:\[(\d+)\])?", names):
            kind = type_of(base, len(stars))
            yield name, kind * int(length) if length else kind


@pytest.mark.parametrize(
    ("folder", "bound"), [("sim", _abi.SIMULATION), ("render", _abi.RENDERING)]
)
def test_every_function_is_bound_as_it_is_declared(folder, bound):
    text, declared = read_headers(folder), {}
    for base, stars, name, words in re.findall(
        r"OMBRO_API\s+(\w+)([\s*]+)ombro_(\w+)\((.*?)\);", text, re.DOTALL
    ):
        result, arguments = type_of(base, stars.count("*")), argument_types(words)
        if base == "ombro_status":
            assert arguments.pop() is ctypes.POINTER(_abi.Error)
            result = _abi.STATUS
        declared[name] = (result, *arguments)
    assert len(declared) == text.count("OMBRO_API")
    assert bound == declared
    for name in declared:
        assert callable(getattr(_library.c, name))


@pytest.mark.parametrize("struct", STRUCTS)
def test_a_struct_has_the_declared_members(struct):
    assert class_of(struct)._fields_ == list(members_of(STRUCTS[struct]))


def test_every_constant_has_the_declared_value():
    bodies = "".join(re.findall(r"enum[\w ]*\{(.*?)\}", HEADERS, re.DOTALL))
    declared = {name: int(value) for name, value in re.findall(r"OMBRO_(\w+) = (\d+)", bodies)}
    assert len(declared) == bodies.count("OMBRO_")
    assert {name: v for name, v in vars(_abi).items() if type(v) is int} == declared
    assert set(_library._EXCEPTIONS) == set(range(1, _abi.NO_VALUE + 1)) - {_abi.STOPPED}
