"""`ombro view` on a virtual display, driven by real key presses and mouse moves."""

import json
import os
import re
import shutil
import subprocess
import time

import numpy as np
import pytest
from PIL import Image, ImageGrab

SCENE = """
rain: {rate_mm_h: 25}
domain: {min_m: [-1, 0, -1], max_m: [1, 1.5, 1]}
sim: {max_particles: 100000}
render: {samples: 4}
objects: [{name: crate, shape: box, size_m: [0.4, 0.4, 0.4], position_m: [0.2, 0.2, 0]}]
cameras:
  - {name: side, position_m: [0, 0.5, 2], look_at_m: [0, 0.5, 0]}
  - {name: high, position_m: [3, 3, 3], look_at_m: [0, 0, 0]}
"""
PATIENCE_S = 120


@pytest.fixture(autouse=True)
def scene(ombro):
    if "view" not in ombro("--help").stdout:
        pytest.skip("this build has no graphics")
    (ombro.folder / "yard.yaml").write_text(SCENE)


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "800x600x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield {"DISPLAY": ":" + server.stdout.readline().strip(), "WAYLAND_DISPLAY": ""}
        finally:
            server.terminate()


class Window:
    """A running viewer, which starts paused."""

    def __init__(self, ombro, display):
        self.folder = ombro.folder
        self.env = {**os.environ, **display}
        words = ["view", "yard.yaml", "--size", "400x300", "--paused", "--json", "--gl-debug"]
        self.process = subprocess.Popen(
            ombro.command(*words),
            cwd=self.folder,
            env=self.env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.id = None

    def attach(self):
        self.id = self.wait(lambda: self.xdotool("search", "--onlyvisible", "--name", "paused"))
        self.xdotool("windowfocus", "--sync", self.id, "mousemove", "--window", self.id, 200, 150)

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, text=True, check=False, timeout=PATIENCE_S
        )
        return done.stdout.strip()

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline, self.title()
            time.sleep(0.02)
        return result

    def title(self):
        return self.xdotool("getwindowname", self.id)

    def press(self, *keys, until=""):
        self.xdotool("key", *keys)
        return self.wait(lambda: re.search(until, self.title()))

    def drag(self, button, right, down):
        self.xdotool(
            "mousedown", button, "mousemove_relative", "--", right, down, "mouseup", button
        )

    def screenshot(self, name):
        self.press("p")
        self.wait((self.folder / name).exists)
        return np.asarray(Image.open(self.folder / name))

    def on_screen(self):
        place = dict(
            re.findall(r"(\w+)=(\d+)", self.xdotool("getwindowgeometry", "--shell", self.id))
        )
        x, y, width, height = (int(place[key]) for key in ["X", "Y", "WIDTH", "HEIGHT"])
        return np.asarray(
            ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.env["DISPLAY"])
        )

    def quit(self):
        self.xdotool("key", "Escape")
        output, messages = self.process.communicate(timeout=PATIENCE_S)
        assert self.process.returncode == 0 and "OpenGL: " not in messages, messages
        return json.loads(output)


@pytest.fixture
def window(ombro, display):
    opened = Window(ombro, display)
    with opened.process:
        try:
            opened.attach()
            yield opened
        finally:
            opened.process.kill()


def test_single_steps_give_the_world_and_picture_of_the_other_commands(ombro, window):
    (ombro.folder / "ombro_0001.png").write_text("precious")
    window.press("n", "n", "n", until=r"\| 0\.03 s \|.*paused")
    screenshot = window.screenshot("ombro_0002.png")
    window.wait(lambda: np.array_equal(window.on_screen(), screenshot))
    report = window.quit()
    assert (ombro.folder / "ombro_0001.png").read_text() == "precious"
    assert report["state_hash"] == ombro.json("run", "yard.yaml", "--duration", 0.03)["state_hash"]
    ombro("render", "yard.yaml", "--size", "400x300", "--start", 0.03, "--out", "headless.png")
    assert np.array_equal(screenshot, np.asarray(Image.open(ombro.folder / "headless.png")))


def test_rain_and_wind_keys_change_the_world(window):
    window.press("Up", "Up", until=r"\| 100 mm/h")
    window.press("Right", "Right", "Left", "shift+Left", until="wind 1, 0, -1 m/s")
    window.press(*["Down"] * 9, until=r"\| 0 mm/h")
    # The slowest drop takes 1.3 s to leave the domain.
    window.press("space", until=r"\| ([3-9]|\d\d+)\.\d+ s \|.* fps")
    window.press("space", until="paused")
    paused_title = window.title()
    window.screenshot("ombro_0001.png")
    assert window.title() == paused_title
    assert window.quit()["particles"]["airborne"] == 0


def camera_of(report):
    return np.array(report["viewer"]["position_m"]), np.array(report["viewer"]["look_at_m"])


def test_the_mouse_orbits_and_zooms(window):
    window.drag(1, 150, 0)
    window.xdotool("click", 4)
    eye, target = camera_of(window.quit())
    # Half the window's height is a quarter turn, and the scene follows the hand.
    assert eye == pytest.approx([-2 * 0.88, 0.5, 0], abs=1e-6)
    assert target == pytest.approx([0, 0.5, 0])


def test_looking_round_and_flying(window):
    window.drag(3, 60, 0)
    window.press("w")
    eye, target = camera_of(window.quit())
    ahead = np.array([np.sin(np.radians(10)), 0, -np.cos(np.radians(10))])
    flown = eye - [0, 0.5, 2]
    assert target - eye == pytest.approx(2 * ahead)
    assert flown / np.linalg.norm(flown) == pytest.approx(ahead)


def test_cameras_help_and_resizing(window):
    first = window.screenshot("ombro_0001.png")
    window.press("h")
    window.wait(lambda: (window.on_screen() != first).any(axis=2).mean() > 0.2)
    window.drag(2, 40, 40)
    assert not np.array_equal(window.screenshot("ombro_0002.png"), first)
    window.press("r")
    assert np.array_equal(window.screenshot("ombro_0003.png"), first), "the help is left out"
    window.press("h", "c")
    window.xdotool("windowsize", "--sync", window.id, 333, 201)
    assert window.screenshot("ombro_0004.png").shape == (201, 333, 3)
    assert camera_of(window.quit())[0] == pytest.approx([3, 3, 3])


def test_a_key_goes_round_the_debug_views(ombro, window):
    picture = window.screenshot("ombro_0001.png")
    window.press("v")
    wetness = window.screenshot("ombro_0002.png")
    window.press("shift+v", "shift+v")
    assert not np.array_equal(window.screenshot("ombro_0003.png"), wetness)
    window.press("v")
    assert np.array_equal(window.screenshot("ombro_0004.png"), picture)
    words = ["--size", "400x300", "--start", 0, "--set", "render.view=wetness"]
    ombro("render", "yard.yaml", *words, "--out", "headless.png")
    assert np.array_equal(wetness, np.asarray(Image.open(ombro.folder / "headless.png")))


def test_the_world_does_not_depend_on_the_frame_rate(ombro, display):
    words = ["yard.yaml", "--duration", 0.5]
    hashes = {
        ombro.json("view", *words, "--size", size, env=display)["state_hash"]
        for size in ["64x48", "800x600"]
    }
    assert hashes == {ombro.json("run", *words)["state_hash"]}


def test_the_clock_slows_where_steps_take_too_long(ombro, display):
    words = ["view", "yard.yaml", "--size", "64x48", "--set", "sim.dt_s=1e-6"]
    with subprocess.Popen(
        ombro.command(*words),
        cwd=ombro.folder,
        env={**os.environ, **display},
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        has_said = any("the clock runs slower" in line for line in process.stderr)
        process.terminate()
    assert has_said and process.returncode == 0


def test_without_a_display_it_points_to_render(ombro):
    nowhere = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "XDG_RUNTIME_DIR": str(ombro.folder)}
    message = ombro("view", "yard.yaml", env=nowhere, status=2).stderr
    assert "no display" in message and "ombro render" in message
