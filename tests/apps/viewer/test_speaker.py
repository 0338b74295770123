"""The viewer's sound, and its view of things that move."""

import json

import numpy as np
import pytest

SMALL = ["--set", "sim.max_particles=5000", "--set", "objects.crate.material=metal"]


def test_without_a_sound_device_it_says_so_once_and_runs(ombro, display, sound_device):
    """ALSA, which here has no devices at all, would complain on standard error."""
    (ombro.folder / "alsa.conf").write_text("")
    sound_device("alsa")
    env = {**display, "ALSA_CONFIG_PATH": str(ombro.folder / "alsa.conf")}
    words = ["view", "yard.yaml", *SMALL, "--size", "8x8", "--no-panel", "--fps", 50]
    done = ombro(*words, "--duration", 0.04, "--json", env=env)
    report, lines = json.loads(done.stdout), done.stderr.splitlines()
    assert report["time_s"] == 0.04 and not report["viewer"]["is_audible"]
    assert all(line.startswith("ombro: ") for line in lines)
    assert sum("sound" in line for line in lines) == 1


@pytest.mark.long
def test_it_plays_the_rain_until_it_is_muted(ombro, view, sound_device):
    played = ombro.folder / "played.wav"
    sound_device("wave", "channels = stereo", "sample-type = float32", "[wave]", f"file = {played}")

    def since(start):
        """The wave writer's samples are whole floats from the end of its header on."""
        data = played.read_bytes()[start // 4 * 4 :]
        return np.frombuffer(data[: len(data) // 4 * 4], "<f4")

    window = view(*SMALL, size="16x400")
    assert window.state["is_audible"]
    window.click("play")
    window.wait(lambda: np.count_nonzero(since(100)) > 48000)
    assert 0.01 < np.abs(since(100)).max() <= 0.81
    window.press("m")
    assert not window.state["is_audible"]
    muted_s = window.state["time_s"]
    window.wait(lambda: window.state["time_s"] > muted_s and not since(100)[-9600:].any())
    silent_bytes = played.stat().st_size
    window.click("unmute")
    window.wait(lambda: since(silent_bytes).any())
    report = window.quit()
    words = ["run", "yard.yaml", *SMALL, "--duration", report["time_s"]]
    assert report["state_hash"] == ombro.json(*words)["state_hash"]


@pytest.mark.long
def test_the_view_rides_on_a_driven_object_until_it_is_moved(ombro, view):
    (ombro.folder / "cart.yaml").write_text(
        "base: yard.yaml\nobjects: [{name: cart, shape: box, scale: 0.1, driven: true}]\n"
        "cameras: [{name: side, parent: cart}]\n"
    )
    window = view(*SMALL, source="cart.yaml", size="16x400")
    window.enter("search", "objects position")
    window.enter("objects.crate.position_m[0]", "0.3")
    window.enter("objects.cart.position_m[0]", "0.5")
    window.text("waiting", "1 change")
    window.press("n")
    window.wait(lambda: window.state["position_m"] == pytest.approx([0.5, 0.5, 2]))
    window.press("w")
    window.wait(lambda: window.state["position_m"][2] < 2)
    window.enter("objects.cart.position_m[0]", "-0.5")
    window.press("n")
    window.wait(lambda: window.state["steps"] == 2)
    assert window.state["position_m"][0] == pytest.approx(0.5)
    window.press("r")
    window.wait(lambda: window.state["position_m"] == pytest.approx([-0.5, 0.5, 2]))


def test_muted_it_looks_for_no_sound_device(ombro, display, sound_device):
    sound_device("no-such-driver")
    words = [
        "view",
        "yard.yaml",
        *SMALL,
        "--size",
        "8x8",
        "--no-panel",
        "--fps",
        50,
        "--duration",
        0.02,
    ]
    assert "sound" not in ombro(*words, "--mute", "--no-interop", env=display).stderr
    assert "CUDA cannot be used" in ombro(*words, "--device=99", env=display, status=2).stderr
