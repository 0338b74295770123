"""Scenes from dicts, files and keys."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from small_worlds import YARD, make

import ombro

AWKWARD = [
    "no",
    "1e3",
    "a: b",
    "# x",
    "[1]",
    "'\"\\",
    "=1+1",
    "a.b",
    " é ",
    "雨☔🌧",
    "\u2028\x85",
    "<<",
    "*a",
]
TRIANGLE = "v 0 1 0\nv 0 1 0.5\nv 0.5 1.2 0\nf 1 2 3\n"


def test_a_dict_a_file_and_keys_give_one_scene():
    Path("yard.yaml").write_text(
        "base: gauge\nrain: {rate_mm_h: 40}\ngauges: [{name: mine, size_m: [1, 2]}]\n"
    )
    expected = ombro.Scene(Path("yard.yaml"))
    gauges = [{"name": "mine", "size_m": (1, 2)}]
    assert expected["rain.rate_mm_h"] == 40
    assert expected != ombro.Scene("gauge")
    for scene in [
        ombro.Scene({"base": "gauge", "rain": {"rate_mm_h": 40}, "gauges": gauges}),
        ombro.Scene({"base": "gauge", "rain.rate_mm_h": 40, "gauges.mine.size_m": [1, 2]}),
        ombro.Scene("gauge", {"rain": {"rate_mm_h": 40}, "gauges": gauges}),
        ombro.Scene("gauge").copy({"rain.rate_mm_h": "40", "gauges.mine": {"size_m": "1,2"}}),
        ombro.Scene.parse(Path("yard.yaml").read_text()),
    ]:
        assert scene == expected
    assert gauges == [{"name": "mine", "size_m": (1, 2)}]


def test_values_read_back_with_their_types():
    scene = ombro.Scene()
    for key, given, expected in [
        ("rain.rate_mm_h", np.float64(1 / 3), 1 / 3),
        ("rain.rate_mm_h", np.array(1e-7), 1e-7),
        ("rain.rate_mm_h", None, 25.0),
        ("sim.dt_s", np.float32(0.1), 0.1),
        ("sim.seed", np.uint64(2**53 - 1), 2**53 - 1),
        ("sim.max_particles", 1e5, 100000),
        ("sim.max_particles", None, None),
        ("glass.sleep", np.False_, False),
        ("wind.velocity_m_s", np.arange(6, dtype=np.float32)[::2], (0.0, 2.0, 4.0)),
        ("drag.model", np.str_("stokes"), "stokes"),
        ("objects.a.model", Path("null"), str(Path.cwd() / "null")),
    ]:
        scene[key] = given
        assert scene[key] == expected
        assert type(scene[key]) is type(expected)
        if not key.startswith("objects"):
            group, name = key.split(".")
            assert ombro.Scene({group: {name: given}})[key] == expected


@pytest.mark.parametrize("name", AWKWARD)
def test_text_stays_text(name):
    scene = ombro.Scene(
        {"materials": [{"name": name}], "objects": [{"name": name, "material": name}]}
    )
    scene[f"objects.{name}.shape"] = "box"
    scene["objects.other.material"] = name
    scene.save("saved.yaml")
    for each in [scene, ombro.Scene("saved.yaml"), pickle.loads(pickle.dumps(scene))]:
        assert each.names("objects") == (name, "other")
        assert each[f"objects.{name}.material"] == each["objects.other.material"] == name


def test_null_in_quotes_is_text():
    scene = ombro.Scene({"objects": [{"name": "null", "material": "null"}]})
    assert scene["objects.null.material"] == "null"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rain.rate_mmh": 1}, "did you mean 'rain.rate_mm_h'"),
        ({"rain.rate_mm_h": -1}, "from 0 to 2000"),
        ({"rain.rate_mm_h": float("nan")}, "finite"),
        ({"rain.rate_mm_h": True}, "finite number"),
        ({"rain.rate_mm_h": 1j}, "give a number"),
        ({"wind.velocity_m_s": np.zeros(2)}, "give 3 numbers"),
        ({"objects.a.material": "a\0b"}, "NUL"),
        ({"objects.a.material": "null"}, "give None"),
        ({"objects": []}, "removes"),
        ({3: 4}, "give text"),
        ([1], "give a dict"),
    ],
)
def test_bad_changes_are_refused_and_change_nothing(changes, message):
    scene = ombro.Scene("gauge")
    with pytest.raises(ombro.InputError, match=message):
        scene.update({"sim.seed": 7, **changes} if isinstance(changes, dict) else changes)
    assert scene == ombro.Scene("gauge")


def test_bad_sources_and_keys_are_refused():
    loop = {}
    loop["rain"] = loop
    for source, message in [
        ({"rain": {"rate": 1}}, "^unknown key 'rain.rate'"),
        (loop, "nested too deep"),
        ("no-such.yaml", "no such file"),
        (3, "pathlib.Path"),
    ]:
        with pytest.raises(ombro.InputError, match=message):
            ombro.Scene(source)
    with pytest.raises(KeyError, match=r"^gauges has no item named 'a'"):
        ombro.Scene()["gauges.a.size_m"]
    assert "sim.seed" in ombro.Scene()
    assert "sim.sede" not in ombro.Scene()


@pytest.mark.parametrize("name", ["gauge", "materials", "pond", "shelter", "street", "window"])
def test_a_scene_survives_its_dict(name):
    scene = ombro.Scene(name)
    scene.save("first.yaml")
    ombro.Scene(scene.to_dict()).save("second.yaml")
    assert Path("first.yaml").read_text() == Path("second.yaml").read_text()


def test_a_pickled_model_keeps_its_fitted_ground():
    Path("roof.obj").write_text(TRIANGLE)
    scene = ombro.Scene("roof.obj", {"sim.max_particles": 200000, "ground.water": False})
    assert make(pickle.loads(pickle.dumps(scene))).scene == make(scene).scene


def test_a_pickled_record_still_gives_the_duration():
    Path("rain.csv").write_text("time_s,rate_mm_h\n60,1\n120,2\n")
    scene = ombro.Scene("rain.csv", {"sim.max_particles": 20000})
    twin = pickle.loads(pickle.dumps(scene))
    assert twin == scene
    assert make(twin)["sim.duration_s"] == 120


def test_copies_are_apart_and_files_are_kept():
    scene = ombro.Scene(YARD)
    for twin in [scene.copy(), copy.copy(scene), copy.deepcopy(scene)]:
        twin["sim.seed"] = 9
    assert scene["sim.seed"] == 1
    scene.save("a.yaml")
    with pytest.raises(ombro.InputError, match=r"already exists.* with force=True$"):
        twin.save("a.yaml")
    twin.save("a.yaml", force=True)
    assert ombro.Scene("a.yaml")["sim.seed"] == 9


def test_the_laws_give_published_values():
    scene = ombro.Scene()
    # Gunn and Kinzer (1949), table 2.
    assert scene.fall_speeds([[1e-3, 2e-3]]) == pytest.approx(np.array([[4.03, 6.49]]), abs=0.05)
    # Marshall and Palmer's slope, 4.1 R^-0.21 per mm.
    first, second = scene.spectrum([1e-3, 2e-3, 3e-3])
    assert np.log(first / second) == pytest.approx(4.1 * 25**-0.21, rel=0.01)


def test_the_parameter_table_is_whole():
    rate = ombro.parameters()["rain.rate_mm_h"]
    assert (rate.unit, rate.maximum, rate.is_live) == ("mm/h", 2000, True)
    assert "stokes" in ombro.parameters()["drag.model"].choices
    assert "gauges.open.size_m" in dict(ombro.Scene(YARD))
    assert "25 mm/h" in repr(ombro.Scene(YARD))


def test_a_scene_saved_without_defaults_holds_only_what_was_given():
    ombro.Scene({"rain": {"rate_mm_h": 7}}).save("given.yaml", defaults=False)
    text = Path("given.yaml").read_text("utf-8")
    assert "rate_mm_h: 7" in text
    assert "duration_s" not in text
    assert ombro.Scene("given.yaml")["rain.rate_mm_h"] == 7


@pytest.mark.parametrize("typed", [[1, 2.5], np.array([1, 2.5]), "1 2.50", "1,2.5", "[1e0, 2.5]"])
def test_a_list_of_numbers_is_one_however_it_is_typed(typed):
    scene = ombro.Scene(None, {"catch.size_edges_mm": typed})
    assert scene["catch.size_edges_mm"] == (1, 2.5)
    scene.save("saved.yaml")
    assert "size_edges_mm: [1, 2.5]" in Path("saved.yaml").read_text()
    assert ombro.Scene("saved.yaml")["catch.size_edges_mm"] == (1, 2.5)
