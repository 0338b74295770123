"""A set's label `dry`, which without rain must equal `rainy`."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from small_worlds import make

YARD = {
    "rain": {"rate_mm_h": 0},
    "sim": {"max_particles": 20000, "duration_s": 0.2},
    "ground": {"cell_m": 0.25},
    "wakes": {"enabled": False},
    "render": {"quality": "plain"},
    "domain": {"min_m": [-2, 0, -1], "max_m": [2, 1, 1]},
    "cameras": [{"name": "eye", "position_m": [0, 0.5, 4], "look_at_m": [0, 0.5, 0]}],
    "objects": [{"name": "crate", "shape": "box", "position_m": [-1, 0.5, 0]}],
}


@pytest.fixture
def shoot(ombro):
    """Makes a set of two frames, and gives each label's pictures."""

    def run(source, labels, *words):
        words = ["--frames=2", "--size=64x36", "--out=set", "--force", *words]
        ombro("render", source, f"--labels={labels}", *words)
        files = (sorted(Path("set/eye", label).iterdir()) for label in labels.split(","))
        return [np.array([Image.open(path) for path in paths], int) for paths in files]

    return run


def test_a_driven_object_is_where_the_trace_had_it(shoot):
    with make(YARD, {"objects.crate.driven": True}) as world, world.record_trace("run.vtkhdf"):
        for step in range(1, 11):
            world.move("crate", position_m=(0.2 * step - 1, 0.5, 0), rotation_deg=(0, 0, 4 * step))
            world.step()
    rainy, dry = shoot("run.vtkhdf", "rainy,dry", "--start=0.035", "--fps=20")
    assert np.abs(rainy[0] - rainy[1]).max() > 30
    assert np.abs(rainy - dry).max() <= 1


@pytest.mark.parametrize("is_driven", [False, True])
def test_it_follows_a_traces_other_edits(shoot, is_driven):
    changes = {"objects.crate.driven": is_driven, "render.ev100": 6}
    with make(YARD, changes) as world, world.record_trace("run.vtkhdf"):
        world.run(0.1)
        world.update({"sky.model": "night", "render.ev100": 9, "render.defocus": False})
        world["cameras.eye.position_m"] = (1, 2, 3)
        world.run(0.1)
    rainy, dry = shoot("run.vtkhdf", "rainy,dry", "--start=0.05", "--fps=10")
    (alone,) = shoot("run.vtkhdf", "dry", "--start=0.05", "--fps=10")
    assert rainy[0].mean() > rainy[1].mean() + 30
    assert np.abs(rainy - dry).max() <= 1
    assert np.array_equal(alone, dry)


def test_it_has_none_of_a_records_rain(shoot):
    Path("storm.csv").write_text("time,rain (mm/h)\n2024-05-01 12:01,300\n2024-05-01 12:02,300\n")
    with make(YARD) as world:
        world.scene.save("yard.yaml")
    (none,) = shoot("yard.yaml", "rainy", "--start=0.5")
    rainy, dry = shoot("yard.yaml", "rainy,dry", "--start=0.5", "--set=rain.record=storm.csv")
    assert np.abs(rainy - none).max() > 5
    assert np.abs(dry - none).max() <= 1
