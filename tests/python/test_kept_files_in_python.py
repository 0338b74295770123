"""The package opens the files of every earlier release. See formats/README.md."""

from pathlib import Path

import pytest
from formats import kept
from formats.kept import assert_holds

import ombro

pytestmark = pytest.mark.filterwarnings("ignore::ombro.OmbroWarning")


@pytest.fixture(params=kept.RELEASES)
def values(request):
    return kept.unpack(request.param, Path())


def test_every_key_keeps_its_unit_range_and_choices(values):
    for old in values["parameters"]:
        now, key = ombro.parameters()[old["key"]], old["key"].replace("NAME", "item")
        assert (now.type, now.unit) == (old["type"], old["unit"]), key
        assert now.is_live or not old["live"], key
        ends = [old[end] for end in ["minimum", "maximum"] if end in old]
        if old["type"].startswith("vector"):
            ends = [(end,) * int(old["type"][-1]) for end in ends]
        if old["type"] == "numbers":
            ends = [tuple(ends)]
        for value in old["choices"] or ([] if old["type"] in ("text", "path", "boolean") else ends):
            assert ombro.Scene(None, {key: value})[key] == value


def test_scenes_have_the_same_values(values):
    for path, given in values["scenes"].items():
        assert_holds(dict(ombro.Scene(path)), given, place=path)


def test_traces_are_read_the_same(values):
    for path, recorded in values["traces"].items():
        with ombro.Trace(path) as trace:
            assert_holds(kept.read_in_python(trace), recorded["python"], place=path)


def test_snapshots_have_the_same_drops_and_cells(values):
    for path, snapshot in values["snapshots"].items():
        kept.as_of_another_release(path)
        with ombro.World(path) as world:
            found = {name: kept.as_lists(world.read(name)) for name in snapshot["tables"]}
            assert_holds(found, snapshot["tables"], 1e-6, path)
