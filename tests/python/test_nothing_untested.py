"""Every option, key and public function is named by some test.

Naming one is not yet testing it. This only keeps a new one from being forgotten.
"""

import inspect
import re
from collections import Counter
from pathlib import Path

import ombro as package
import ombro.plot

ROOT = Path(__file__).resolve().parents[2]


def read(*patterns):
    """The kept files of earlier releases name every key, and only to read it."""
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    return {
        path: path.read_text(encoding="utf-8").replace("\\n", " ")
        for path in paths
        if "formats" not in path.parts and path.name != Path(__file__).name
    }


# `ombro validate` is itself run by the tests.
TESTS = read("tests/**/*.py", "tests/**/*.[ch]", "apps/validate/**/*.[ch]")
WORDS = {path: set(re.findall(r"\w+(?:[-/]\w+)*|--[\w-]+", text)) for path, text in TESTS.items()}


def test_every_option(ombro):
    commands = re.findall(
        r"^  ([a-z]+) ", ombro("--help").stdout.split("\n\nSCENE")[0], re.MULTILINE
    )
    assert "run" in commands
    untested = []
    for command in commands:
        named = set().union(
            *(
                WORDS[path]
                for path, text in TESTS.items()
                if f'"{command}"' in text or f"/{command}er/" in str(path)
            )
        )
        options = re.findall(r"^  (--[\w-]+)", ombro(command, "--help").stdout, re.MULTILINE)
        # `ombro.json` gives the one, and this test the other.
        untested += [f"{command} {name}" for name in set(options) - named - {"--json", "--help"}]
    assert not untested, ", ".join(sorted(untested))


def is_set(key, is_unique):
    """By its whole key, or in a scene. There a name that others share must be in its own group."""
    group, name = key.split(".")[0], key.split(".")[-1]
    whole = rf'\b{group}\.([^\s"]+\.)?{name}\b'
    within = "" if is_unique else rf'\b{group}"?:' + (r"[\s\S]*?" if "NAME" in key else r"[^}]*?")
    pattern = re.compile(rf'{whole}|{within}(?<![\w.]){name}"?:')
    return any(name in WORDS[path] and pattern.search(text) for path, text in TESTS.items())


def test_every_key_and_choice():
    parameters = package.parameters()
    names = Counter(key.split(".")[-1] for key in parameters)
    untested = [key for key in parameters if not is_set(key, names[key.split(".")[-1]] == 1)]
    words = set().union(*WORDS.values())
    choices = [(key, choice) for key, about in parameters.items() for choice in about.choices]
    untested += [f"{key}={choice}" for key, choice in choices if choice.lstrip("-") not in words]
    assert not untested, ", ".join(sorted(untested))


def public_functions():
    for name in package.__all__:
        thing = getattr(package, name)
        if inspect.isclass(thing) and not issubclass(thing, BaseException):
            yield "", thing.__init__
            yield from inspect.getmembers(
                thing, lambda it: inspect.isfunction(it) or isinstance(it, property)
            )
        elif inspect.isfunction(thing):
            yield name, thing
    for name, thing in inspect.getmembers(package.plot, inspect.isfunction):
        if thing.__module__ == package.plot.__name__:
            yield name, thing


def test_every_python_function_and_keyword():
    tests = "\n".join(text for path, text in TESTS.items() if path.suffix == ".py")
    used, keywords = set(re.findall(r"\.(\w+)", tests)), set(re.findall(r'(\w+)(?:=|":)', tests))
    untested = set()
    for name, function in public_functions():
        if name.startswith("_"):
            continue
        if name and name not in used:
            untested.add(name)
        if inspect.isfunction(function):
            optional = set(function.__kwdefaults__ or ())
            untested |= {f"{function.__qualname__}({each}=)" for each in optional - keywords}
    assert not untested, ", ".join(sorted(untested))


def test_every_c_function():
    """A call by the package or the program counts, as the tests above cover those."""
    headers = "".join(read("*/include/ombro/*.h").values())
    functions = re.findall(r"OMBRO_API[^;(]*?\bombro_(\w+)\(", headers)
    callers = [*TESTS.values(), *read("apps/**/*.c", "apps/python/ombro/*.py").values()]
    called = set(re.findall(r"\b(?:ombro_|c\.)(\w+)", "\n".join(callers)))
    assert "world_step" in functions
    assert not set(functions) - called
