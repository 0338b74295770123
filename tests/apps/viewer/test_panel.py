"""The panel's parameters, plots and followed drop, by real clicks."""

import numpy as np
import pytest
from window import numbers, pixels

GAUGE = "pré ## 100%s"


def edits_of(report):
    return [(edit["key"], edit["value"]) for edit in report["edits"] if edit["key"][:4] != "rend"]


def test_live_parameters_are_typed_slid_chosen_and_reset(view):
    window = view()
    window.point_at("rain.rate_mm_h")
    window.text("tip", "Depth of rain")
    window.text("tip.footnote", "Default: 25\nFrom 0 to 2000 mm/h\nChanges at once")
    window.enter("rain.rate_mm_h", "125")
    window.click("step")
    window.enter("rain.rate_mm_h", "3000")
    window.text("message", "rain.rate_mm_h is 3000; give a value from 0 to 2000 mm/h")
    window.point_at("rain.rate_mm_h")
    window.drag(-20)
    slid = window.text("rain.rate_mm_h")
    assert float(slid) == pytest.approx(125 / np.e, abs=1), "20 pixels are a factor of e"
    assert "message" not in window.items
    window.click("step", "rain.rate_mm_h.reset")
    window.text("rain.rate_mm_h", "^25$")
    assert "rain.rate_mm_h.reset" not in window.items
    window.choose("rain.distribution", "gamma")

    # These letters would step, fly, pause and take a screenshot.
    window.enter("search", "wind speed up")
    window.text("found", "No parameter")
    window.enter("search", "wind vel")
    assert "rain.rate_mm_h" not in window.items
    window.enter("wind.velocity_m_s[2]", "-1.5")
    window.click("wind.velocity_m_s[0]")
    window.press("7", "Up", "Escape")
    report = window.quit()
    assert report["steps"] == 2 and not report["viewer"]["screenshots"]
    assert report["viewer"]["position_m"] == [0, 0.5, 2]
    assert edits_of(report) == [
        ("rain.rate_mm_h", "125"),
        ("rain.rate_mm_h", slid),
        ("rain.rate_mm_h", "25"),
        ("rain.distribution", "gamma"),
        ("wind.velocity_m_s", "[0, 0, -1.5]"),
    ]


def test_other_parameters_wait_for_a_restart(ombro, view):
    window = view()
    window.enter("rain.rate_mm_h", "60")
    window.click("step")
    window.enter("search", "drag model")
    window.choose("drag.model", "stokes")
    window.text("waiting", "1 change")
    window.click("waiting.discard")
    window.text("drag.model", "beard")

    window.enter("search", "crate material")
    window.enter("objects.crate.material", "cheese")
    window.click("waiting.restart")
    window.text("message", "cheese")
    assert window.state["steps"] == 1
    window.enter("objects.crate.material", "soil")
    window.click("search.clear", "group.gauges")
    window.text(f"group.gauges.{GAUGE}")
    window.enter("gauges.add", "low")
    window.enter("gauges.low.center_m[1]", "0.1")
    window.click("waiting.restart")
    window.wait(lambda: window.state["steps"] == 0 and "waiting" not in window.items)
    window.click("step")
    report = window.quit()
    settings = ["rain.rate_mm_h=60", "objects.crate.material=soil", "gauges.low.center_m=0,0.1,0"]
    words = [word for setting in settings for word in ["--set", setting]]
    expected = ombro.json("run", "yard.yaml", "--duration", 0.01, *words)
    assert (report["state_hash"], report["gauges"]) == (expected["state_hash"], expected["gauges"])


@pytest.mark.long
def test_every_parameter_has_a_control(ombro, view):
    lists = ["materials.m.like=soil", "model_materials.concrete.material=soil", "lights.m.type=sun"]
    lists += ["panes.m.size_m=0.02,0.02", "drains.m.capacity_l_s=1", "ponds.m.size_m=0.1,0.1"]
    lists += ["keyframes.m.position_m=0,1,2", "wind_cases.m.speed_m_s=1"]
    lists += ["disdrometers.m.splash=true", "resolved_drops.m.diameter_mm=1"]
    lists += ["resolved.contact_angle_deg=90", "resolved.spacing_um=250"]
    lists += [
        f"{group}.m.{corner}"
        for group in ("probes", "details")
        for corner in ("min_m=0,0,0", "max_m=1,1,1")
    ]
    window = view(*[word for item in lists for word in ["--set", item]], size="20x1150")
    named = {"objects": "crate", "gauges": GAUGE, "cameras": "side", "model_materials": "concrete"}
    keys = [row["key"] for row in ombro.json("params")]
    for group in {key.split(".")[0] for key in keys}:
        window.enter("search", group)
        items = window.items
        for key in keys:
            if key.startswith(f"{group}."):
                whole = key.replace("NAME", named.get(group, "m"))
                assert whole in items or f"{whole}[1]" in items
    window.quit()


@pytest.mark.long
def test_views_lenses_and_colours_are_those_of_render(ombro, view):
    window = view(size="120x330")
    picture = window.screenshot()
    views = next(row for row in ombro.json("params") if row["key"] == "render.view")["choices"]
    window.click("view")
    assert [name[5:] for name in window.items if name.startswith("view=")] == views
    window.click("view=clusters")
    clusters = window.screenshot()
    for key, shown in [
        ("v", views[(views.index("clusters") + 1) % len(views)]),
        ("shift+v", "clusters"),
    ]:
        window.press(key)
        window.text("view", f"^{shown}$")
    window.choose("view", "picture")
    assert np.array_equal(window.screenshot(), picture)
    window.choose("camera", "high")
    window.enter("search", "high fov")
    window.enter("cameras.high.fov_y_deg", "30")
    window.enter("search", "lights color")
    swatch = next(name for name in window.items if name.endswith(".swatch"))
    key = swatch.removesuffix(".swatch")
    window.click(swatch)
    window.point_at("picker", 0.7, 0.2)
    window.send(1, "click", 1)
    window.press("Escape")
    color = [window.text(f"{key}[{channel}]") for channel in range(3)]
    assert max(map(float, color)) > 3 * min(map(float, color))
    edited = window.screenshot()
    # The light is a default one, of which a restart must keep the others.
    frames = window.state["frames"]
    window.click("restart")
    window.wait(lambda: window.state["frames"] > frames and not window.state["is_opening"])
    assert np.array_equal(window.screenshot(), edited)
    window.quit()

    words = ["--size", "120x330", "--start", 0, "--force", "--out", "headless.png"]
    ombro(
        "render", "yard.yaml", *words, "--set", "render.view=clusters", "--save-scene", "all.yaml"
    )
    assert np.array_equal(clusters, pixels(ombro.folder / "headless.png"))
    words += ["--set", "render.view=picture", "--set", f"{key}={','.join(color)}"]
    ombro("render", "all.yaml", *words, "--camera", "high", "--set", "cameras.high.fov_y_deg=30")
    assert np.array_equal(edited, pixels(ombro.folder / "headless.png"))


def test_plots_show_the_measurements_and_leave_the_world_alone(ombro, view):
    window = view("--fps", 10, size="320x300")
    window.click("tab.Plots", "plot.sizes.pin")
    window.run_to(0.5)
    time_s = window.state["steps"] / 100
    expected = ombro.json("run", "yard.yaml", "--duration", time_s)

    def reading(name):
        return numbers(window.text(name))[0]

    window.wait(
        lambda: reading("water.entered") == float(f"{1e3 * expected['water_m3']['entered']:.4g}")
    )
    for part, volume_m3 in expected["water_m3"].items():
        assert reading(f"water.{part.replace('_', ' ')}") == pytest.approx(
            1e3 * volume_m3, rel=1e-3
        )
    assert reading(f"gauges.{GAUGE}") == pytest.approx(
        expected["gauges"][GAUGE]["rate_mm_h"], rel=1e-3
    )
    assert reading("sizes.counted") == pytest.approx(reading("sizes.marshall-palmer"), rel=0.04)
    # Marshall and Palmer's 8000 exp(-4.1 R^-0.21 D), which Ombro scales to give the rate.
    window.point_at("sizes", across=0.3)
    count, diameter_mm = numbers(window.text("sizes.counted", " at "))
    assert count == pytest.approx(8000 * np.exp(-4.1 * 25**-0.21 * diameter_mm), rel=0.25)
    for plot, part in [("stages", "advance"), ("passes", "streaks")]:
        assert 0 < reading(f"{plot}.{part}") < reading(f"{plot}.in all")
    window.press("Tab")
    window.wait(lambda: "water" not in window.items and "sizes" in window.items)
    assert window.quit()["state_hash"] == expected["state_hash"]


def place_of(window, position_m):
    """Where a point shows, for a field of view of 50 degrees."""
    state = window.state
    eye = np.array(state["position_m"])
    ahead = state["look_at_m"] - eye
    right = np.cross(ahead, [0, 1, 0])
    axes = [axis / np.linalg.norm(axis) for axis in [right, np.cross(ahead, right), ahead]]
    across, down, depth = np.dot(axes, position_m - eye)
    focal = state["height"] / 2 / np.tan(np.radians(25))
    return state["width"] / 2 + focal * across / depth, state["height"] / 2 + focal * down / depth


def test_a_clicked_drop_is_followed_to_its_end(ombro, view):
    scene = "base: yard.yaml\nrain: {rate_mm_h: 200, distribution: fixed, diameter_mm: 2}\n"
    scene += "objects: [{name: lawn, shape: plane, material: grass}, {name: crate, scale: 0.001}]\n"
    (ombro.folder / "lawn.yaml").write_text(scene + "cameras: [{name: side, exposure_s: 0}]")
    window = view("--fps", 2, "--set", "splash.model=none", source="lawn.yaml", size="240x300")
    window.click("tab.Drop", "drop.camera")
    for x in range(20, 220, 10):
        window.click_at(x, 60)
        if window.state["drop"]:
            break
    drop = window.state["drop"]
    assert place_of(window, drop["position_m"]) == pytest.approx((x, 60), abs=8)
    assert window.state["speed"] == 0.05 and window.state["position_m"] == [0, 0.5, 2]
    window.text("drop.diameter", "^2 mm")
    # Gunn and Kinzer measured 6.49 m/s.
    assert numbers(window.text("drop.speed"))[0] == pytest.approx(6.49, rel=0.01)

    def is_ringed(position_m):
        x, y = (round(value) for value in place_of(window, position_m))
        around = window.on_screen()[y - 15 : y + 15, max(x - 15, 0) : x + 15]
        return (around == [0xF2, 0xB8, 0x4B]).all(axis=2).sum() > 15

    window.wait(lambda: is_ringed(drop["position_m"]))
    window.click("drop.camera", "step", "step")
    fallen_m = np.array(drop["position_m"]) + 0.02 * np.array(drop["velocity_m_s"])
    assert window.state["drop"]["position_m"] == pytest.approx(fallen_m, abs=1e-4)
    window.wait(lambda: window.state["look_at_m"] == pytest.approx(fallen_m, abs=1e-4))

    window.click("play")
    fate = window.text("drop.fate", r"struck 'lawn' \(grass\) at 6.5\d* m/s, 0° from the normal")
    landing_s = drop["position_m"][1] / -drop["velocity_m_s"][1]
    assert numbers(fate)[0] == pytest.approx(landing_s + 0.005, abs=0.0051)
    window.click("pause")
    eye, target = window.state["position_m"], window.state["look_at_m"]
    assert target == pytest.approx([fallen_m[0], 0, fallen_m[2]], abs=1e-4)
    assert 0 < eye[1] <= 0.5, "the camera stays above the ground"
    window.click("drop.end")
    assert window.state["drop"] is None and window.state["speed"] == 1
    window.quit()


@pytest.mark.long
def test_a_drop_on_glass_is_followed_through_a_merger(ombro, view):
    scene = "base: yard.yaml\nrain: {rate_mm_h: 200, distribution: fixed, diameter_mm: 0.6}\n"
    scene += "domain: {min_m: [-0.1, 0.9, -0.1], max_m: [0.1, 1.1, 0.1]}\nobjects: []\ngauges: []\n"
    scene += (
        "cameras: [{name: side, position_m: [0, 1.03, 0], look_at_m: [0, 1, 0], exposure_s: 0}]\n"
    )
    (ombro.folder / "pane.yaml").write_text(
        scene + "panes: [{name: p, size_m: [0.04, 0.04], normal: [0, 1, 0]}]"
    )
    window = view("--fps", 4, source="pane.yaml", size="100x120")
    window.run_to(0.25)
    for place in range(200):
        window.click_at(5 + place % 10 * 10, 10 + place // 10 * 5)
        if (drop := window.state["drop"]) and drop["id"] >> 61 == 3:
            break
    window.text("drop.kind", "drop on glass")
    window.press("space")
    window.text("drop.fate", "it merged, and the drop in its place is followed")
    window.press("space")
    heir = window.quit()["viewer"]["drop"]
    assert heir["id"] != drop["id"] and heir["diameter_m"] > drop["diameter_m"]


def test_names_show_in_any_script_and_the_panel_needs_no_font_file(ombro, view):
    def title_of(name, env=None):
        (ombro.folder / name).write_text("base: yard.yaml")
        window = view(source=name, size="20x120", env=env)
        window.click("step")
        x, y, _, height = map(int, window.items["scene"]["box"])
        seen = window.on_screen()[y : y + height, x : x + 100]
        window.quit()
        return seen

    # A missing letter would show as the same mark in both.
    assert not np.array_equal(title_of("Ω.yaml"), title_of("Ж.yaml"))
    (ombro.folder / "fonts.conf").write_text("<fontconfig/>")
    bare = title_of("Ω.yaml", {"FONTCONFIG_FILE": str(ombro.folder / "fonts.conf")})
    assert (bare == [0xE3, 0xE8, 0xEF]).all(axis=2).sum() > 40
