"""The sound of `ombro run` and `ombro render`, in WAV files and in videos."""

import json
import resource
import shutil
import signal
import subprocess
import time
import wave

import numpy as np
import pytest

SCENE = """
rain: {rate_mm_h: 25}
domain: {min_m: [-0.5, 0, -0.5], max_m: [0.5, 0.3, 0.5]}
sim: {max_particles: 5000}
ground: {water: false}
render: {samples: 1, quality: low}
objects: [{name: floor, shape: plane, size_m: [1, 1], material: metal}]
cameras:
  - {name: west, position_m: [-1, 0.3, 0], look_at_m: [-1, 0.3, -1]}
  - {name: east, position_m: [1, 0.3, 0], look_at_m: [1, 0.3, -1]}
"""
RUN = ["run", "tin.yaml", "--backend", "cpu", "--threads", 1]
RENDER = ["render", *RUN[1:], "--size", "16x16"]

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


@pytest.fixture(autouse=True)
def tin(ombro):
    (ombro.folder / "tin.yaml").write_text(SCENE)


@pytest.fixture
def drawing(ombro):
    if "render" not in ombro("--help").stdout:
        pytest.skip("this build has no graphics")


def files(ombro):
    return {path.name for path in ombro.folder.iterdir()} - {"tin.yaml"}


def samples_of(path):
    with wave.open(str(path)) as file:
        assert (file.getframerate(), file.getnchannels(), file.getsampwidth()) == (48000, 2, 2)
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2)
        assert len(samples) == file.getnframes() == (path.stat().st_size - 44) / 4
    return samples / 32768


def streams_of(path):
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    return {
        each["codec_type"]: each for each in json.loads(subprocess.check_output(command))["streams"]
    }


def test_a_run_writes_what_a_camera_hears_and_keeps_its_hash(ombro):
    words = [*RUN, "--duration", 0.37]
    heard = ombro.json(*words, "--sound", "a.wav")
    assert heard["state_hash"] == ombro.json(*words)["state_hash"]
    west = samples_of(ombro.folder / "a.wav")
    assert "--force" in ombro(*words, "--sound", "a.wav", "--camera", "east", status=2).stderr
    assert np.array_equal(samples_of(ombro.folder / "a.wav"), west)
    ombro(*words, "--sound", "a.wav", "--camera", "east", "--force")
    east = samples_of(ombro.folder / "a.wav")
    assert len(west) == len(east) == round(0.37 * 48000) and files(ombro) == {"a.wav"}
    assert west[:, 1].std() > 2 * west[:, 0].std() > 0 and east[:, 0].std() > 2 * east[:, 1].std()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--sound", "a.mp3"], "ends with .wav"),
        (["--sound", "absent/a.wav"], "absent/a.wav: cannot create"),
        (["--sound", "a.wav", "--camera", "north"], "no camera 'north'"),
        (["--sound", "a.wav", "--duration", 30000], "at most 21600 s"),
        (["--sound", "a.wav", "--trace", "a.wav"], "is also the trace"),
        (["--sound", "a.wav", "--trace", "b.vtkhdf", "--trace-start", 1000], "would start"),
        (["--camera", "east"], "add --sound FILE"),
    ],
)
def test_a_refusal_leaves_no_file(ombro, words, complaint):
    assert complaint in ombro(*RUN, *words, status=2).stderr
    assert not files(ombro)


def test_a_full_disk_is_told_and_leaves_no_file(ombro):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    words = [*RUN, "--duration", 0.2, "--sound", "a.wav"]
    assert "a.wav: cannot write it" in ombro(*words, status=1, preexec_fn=limit).stderr
    assert not files(ombro)


def wait_for_sound(ombro, process):
    while process.poll() is None and not any(
        draft.stat().st_size > 1000 for draft in ombro.folder.glob(".ombro*")
    ):
        time.sleep(0.01)


def test_a_name_that_is_taken_meanwhile_loses_neither_file(ombro):
    with ombro.start(*RUN, "--duration", 20000, "--sound", "a.wav") as process:
        wait_for_sound(ombro, process)
        (ombro.folder / "a.wav").write_text("precious")
        process.send_signal(signal.SIGINT)
        message = process.communicate(timeout=120)[1]
    [draft] = files(ombro) - {"a.wav"}
    assert process.returncode == 1 and f"the sound is kept as {draft}" in message
    assert (ombro.folder / "a.wav").read_text() == "precious"
    assert len(samples_of(ombro.folder / draft)) > 200


@needs_ffmpeg
@pytest.mark.long
@pytest.mark.usefixtures("drawing")
def test_force_replaces_what_a_link_leads_to(ombro):
    store = ombro.folder / "store"
    store.mkdir()
    for name, target in [("a.mp4", "film"), ("a.wav", "sound")]:
        (store / target).write_text("old")
        (ombro.folder / name).symlink_to(store / target)
    ombro(*RENDER, "--fps", 25, "--frames", 2, "--out", "a.mp4", "--sound", "a.wav", "--force")
    assert all((ombro.folder / name).is_symlink() for name in files(ombro) - {"store"})
    assert sorted(path.name for path in store.iterdir()) == ["film", "sound"]
    assert list(streams_of(store / "film")) == ["video", "audio"]
    assert len(samples_of(store / "sound")) == 2 * 48000 // 25


def test_ctrl_c_leaves_a_whole_file(ombro):
    with ombro.start(*RUN, "--duration", 20000, "--sound", "a.wav", "--json") as process:
        wait_for_sound(ombro, process)
        process.send_signal(signal.SIGINT)
        report = json.loads(process.communicate(timeout=120)[0])
    assert process.returncode == 1 and files(ombro) == {"a.wav"}
    assert len(samples_of(ombro.folder / "a.wav")) == round(report["time_s"] * 48000)


@needs_ffmpeg
@pytest.mark.long
@pytest.mark.usefixtures("drawing")
def test_a_videos_track_is_as_long_as_its_frames_and_in_step_with_them(ombro):
    """The first frame is the first to show the impacts since one frame before --start."""
    words = [*RENDER, "--fps", 25, "--frames", 5, "--start", 0.2]
    assert ombro.json(*words, "--out", "a.mp4", "--sound", "a.wav")["sound"] == "a.wav"
    ombro(*RUN, "--duration", 0.36, "--sound", "run.wav")
    assert files(ombro) == {"a.mp4", "a.wav", "run.wav"}
    film, run = (samples_of(ombro.folder / name) for name in ["a.wav", "run.wav"])
    assert film == pytest.approx(run[round(0.16 * 48000) :], abs=1e-4)
    streams = streams_of(ombro.folder / "a.mp4")
    assert [float(streams[kind]["duration"]) for kind in ["video", "audio"]] == [0.2, 0.2]
    decode = ["ffmpeg", "-v", "error", "-i", ombro.folder / "a.mp4", "-f", "f32le", "-"]
    track = np.frombuffer(subprocess.check_output(decode), "<f4").reshape(-1, 2)[: len(film)]
    assert np.corrcoef(track.ravel(), film.ravel())[0, 1] > 0.95


@needs_ffmpeg
@pytest.mark.long
@pytest.mark.usefixtures("drawing")
def test_slow_motion_has_the_same_impacts_further_apart_and_mute_has_no_track(ombro):
    words = [*RENDER, "--fps", 2, "--speed", 0.2, "--frames", 2, "--start", 0.2, "--mute"]
    ombro(*words, "--out", "a.mkv", "--sound", "slow.wav")
    ombro(*RUN, "--duration", 0.3, "--sound", "run.wav")
    slow, run = (samples_of(ombro.folder / name) for name in ["slow.wav", "run.wav"])
    assert len(slow) == 48000 and list(streams_of(ombro.folder / "a.mkv")) == ["video"]
    assert np.sum(slow**2) == pytest.approx(np.sum(run[4800:] ** 2), rel=0.15)


@pytest.mark.usefixtures("drawing")
def test_render_checks_the_sounds_file_first(ombro):
    (ombro.folder / "a.wav").write_text("precious")
    assert "--force" in ombro(*RENDER, "--out", "a.png", "--sound", "a.wav", status=2).stderr
    words = [*RENDER, "--out", "set", "--labels", "rainy", "--sound", "b.wav"]
    assert "a set has no sound" in ombro(*words, status=2).stderr
    assert files(ombro) == {"a.wav"} and (ombro.folder / "a.wav").read_text() == "precious"
