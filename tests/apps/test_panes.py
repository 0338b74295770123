"""Panes as a user declares, finds and inspects them."""

import re

import pytest

CABIN = """\
mtllib cabin.mtl
v 0 0 0
v 2 0 0
v 2 1 -1
v 0 1 -1
v 2 1 -3
v 0 1 -3
v 2 0 -1
usemtl screen
f 1 2 3 4
usemtl Roof
f 4 3 5 6
usemtl side_glass
f 2 7 3
"""
MATERIALS = "newmtl screen\nd 0.3\nnewmtl Roof\nKd 1 0 0\nnewmtl side_glass\n"
OBJECTS = "objects: [{name: car, model: cabin.obj}, {name: crate, shape: box}]\n"
SMALL = "sim: {duration_s: 0.02, max_particles: 2000}\n"


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "cabin.obj").write_text(CABIN)
    (tmp_path / "cabin.mtl").write_text(MATERIALS)

    def write(text):
        (tmp_path / "s.yaml").write_text(text)
        return "s.yaml"

    return write


def summary(facts):
    keys = ("area_m2", "tilt_deg", "advancing_deg", "receding_deg")
    return {pane["name"]: [round(pane[key], 3) for key in keys] for pane in facts["panes"]}


@pytest.mark.usefixtures("scene")
def test_inspect_lists_the_panes_of_a_model(ombro):
    facts = ombro.json("inspect", "cabin.obj")
    assert summary(facts) == {"model/1": [2.828, 45, 60, 40], "model/2": [0.5, 90, 60, 40]}
    result = ombro("inspect", "cabin.obj")
    assert re.search(r"model/1 +2.828 m2, tilt 45 deg, contact angles 60/40 deg", result.stdout)
    assert "(material 'screen') became panes; --set objects.model.panes=false" in result.stderr


def test_dry_glass_is_listed_last(ombro, scene):
    path = scene("objects: [{name: ball, shape: sphere, material: glass}]\npanes: [{name: p}]")
    panes = ombro.json("inspect", path)["panes"]
    assert [(p["name"], p["holds_water"]) for p in panes] == [("p", True), ("ball/dry", False)]
    assert re.search(r"ball/dry +3.1\d+ m2, holds no water", ombro("inspect", path).stdout)


def test_items_give_an_objects_panes_their_finish(ombro, scene):
    items = "panes:\n- {object: car, model_material: Roof, finish: acrylic}\n"
    items += "- {object: car, finish: coated}"
    facts = ombro.json("inspect", scene(OBJECTS + items))
    assert summary(facts) == {
        "car/1": [2.828, 45, 110, 95],
        "car/2": [0.5, 90, 110, 95],
        "car/3": [4, 0, 75, 55],
    }
    assert facts["notes"] == []


def test_finding_can_be_turned_off(ombro, scene):
    text = OBJECTS.replace("obj}", "obj, panes: false}") + "panes: [{name: x, object: car}]"
    facts = ombro.json("inspect", scene(text))
    assert facts["panes"] == []
    assert facts["notes"] == ["panes.x has no effect, since objects.car.panes is false"]


def test_props_have_panes_only_when_asked(ombro, scene):
    assert ombro.json("inspect", "street")["panes"] == []
    text = "objects: [{name: a, shape: car}, {name: b, shape: shelter}, {shape: building}]\n"
    text += (
        "panes: [{object: a, model_material: dark-glass}, {object: b, model_material: clear-glass}]"
    )
    panes = ombro.json("inspect", scene(text))["panes"]
    assert {pane["name"][0] for pane in panes} == {"a", "b"}
    assert all(pane["holds_water"] for pane in panes)


def test_a_saved_scene_has_the_same_panes(ombro, scene):
    items = """panes:
      - {name: "yes", camera: main, distance_m: 0.05, mist: 0.3}
      - {name: bent, center_m: [4, 1, 0], bend_deg: [40, -10], size_m: [1.4, 0.8], mist: 1}
      - {object: car, model_material: Roof, finish: clean}
    """
    path = scene(OBJECTS + SMALL + items)
    first = ombro.json("run", path, "--backend", "cpu", "--save-scene", "saved.yaml")
    assert ombro.json("run", "saved.yaml", "--backend", "cpu")["state_hash"] == first["state_hash"]
    panes = ombro.json("inspect", path)["panes"]
    assert [pane["name"] for pane in panes] == ["bent", "yes", "car/1", "car/2", "car/3"]
    assert ombro.json("inspect", "saved.yaml")["panes"] == panes


MISTAKES = {
    "size: [1, 1]": "unknown key 'size' in panes; did you mean 'size_m'",
    "size_m: [101, 1]": "p.size_m is [101, 1]; give values from 0.001 to 100 m",
    "normal: [0, 0, 0]": "p.normal is zero",
    "finish: dirty": "choose one of: clean window coated acrylic",
    "receding_deg: 61": "p.receding_deg is 61, above the advancing angle of 60",
    "advancing_deg: 30": "below the receding angle of the finish 'window', 40",
    "advancing_deg: 150": "give a value from 5 to 120 deg",
    "camera: mian": "p.camera is 'mian', which names no camera; did you mean 'main'?",
    "camera: dashboard": "choose one of: main",
    "camera: [a, b]": "camera takes one text, not a list",
    "camera: main, center_m: [1, 2, 3]": "p.center_m is given as well as 'camera'",
    "camera: main, distance_m: 90": "past the limit of 100 m; bring it nearer",
    "distance_m: 0.2": "p.distance_m needs 'camera: NAME'",
    "object: Car": "names no object; did you mean 'car'?",
    "object: crate": "in which no glass was found; add model_material",
    "object: car, bend_deg: [5, 0]": "p.bend_deg is given as well as 'object'",
    "object: car, model_material: roof": "no material of object 'car'; did you mean 'Roof'?",
    "object: car, model_material: chrome": "choose one of: screen, Roof, side_glass",
    "object: car}, {object: car": "names the same glass as panes.p",
    "model_material: Roof": "p.model_material needs 'object: NAME'",
}


@pytest.mark.parametrize("keys", MISTAKES)
def test_a_mistake_names_its_place_and_remedy(ombro, scene, keys):
    message = ombro("inspect", scene(f"{OBJECTS}panes: [{{name: p, {keys}}}]"), status=2).stderr
    assert "s.yaml:2: " in message
    assert MISTAKES[keys] in message


def test_names_that_only_look_alike_are_told_apart(ombro, scene):
    path = scene('cameras: [{name: "cam\\u00e9ra"}]\npanes: [{camera: "came\\u0301ra"}]')
    assert "accents are encoded differently" in ombro("inspect", path, status=2).stderr


def test_too_much_bend_is_refused_with_one_that_works(ombro, scene):
    message = ombro("inspect", scene("panes: [{bend_deg: [90, -60]}]"), status=2).stderr
    offered = re.search(r"(\[90, -\d+\]) works", message)[1]
    assert len(ombro.json("inspect", scene(f"panes: [{{bend_deg: {offered}}}]"))["panes"]) == 1


def test_too_many_declared_panes_are_refused(ombro, scene):
    message = ombro("inspect", scene("panes:\n" + "- {}\n" * 4097), status=2).stderr
    assert "s.yaml:4098: a scene holds at most 4096 panes" in message


def test_the_public_models(ombro, public_data):
    def panes(name):
        return ombro.json("inspect", public_data / "models" / name)["panes"]

    assert panes("alpha_modes/AlphaBlendModeTest.glb") == []
    assert panes("tree/scene.gltf") == []
    assert len(panes("milk_truck/CesiumMilkTruck.glb")) == 8
    # Three rows of five cubes, a row of five 1 m cubes, and seven squares.
    sides = [0.25, 0.5, 1, 1.5, 2] * 6 * 3 + [1] * 6 * 5 + [0.25, 0.5, 1, 1.5, 2, 0.25, 0.25]
    found = panes("attenuation/16_volume.gltf")
    assert sorted(pane["area_m2"] for pane in found) == pytest.approx(
        sorted(side * side for side in sides), rel=1e-5
    )
