"""A camera's path as trackers and data sets write it. tests/sim/camera has seeded properties."""

import re

import pytest

POSE = "tx ty tz qx qy qz qw"
Y_UP, Z_UP = [1, 2, 3], [1, 3, -2]


def follow(ombro, header, start=0, step=0.5, *words, status=0):
    """The second keyframe's time and position, or the refusal."""
    separator = "," if "," in header else " "
    rows = (separator.join(map(str, [start + step * i, *Y_UP, 0, 0, 0, 1])) for i in range(2))
    (ombro.folder / "path.txt").write_text("\n".join([header, *rows]), encoding="utf-8")
    (ombro.folder / "a.yaml").write_text(
        "rain: {rate_mm_h: 0}\ndomain: {min_m: [0, 0, 0], max_m: [1, 1, 1]}\n"
        "cameras: [{name: a, path: path.txt}]"
    )
    words = ["run", "a.yaml", "--duration=0.01", "--save-scene=b.yaml", "--force", *words]
    result = ombro(*words, status=status)
    if status:
        return result.stderr
    keyframes = (ombro.folder / "b.yaml").read_text().split("\nkeyframes:")[1]
    time_s = re.findall(r"time_s: ([\d.e+-]+)", keyframes)[1]
    position_m = re.findall(r"position_m: \[(.*?)\]", keyframes)[1]
    return float(time_s), [float(number) for number in position_m.split(",")]


@pytest.mark.parametrize(
    ("header", "position_m"),
    [
        (f"# ground truth trajectory\n# file: 'desk.bag'\n# timestamp {POSE}", Z_UP),
        (f"time {POSE}", Z_UP),
        ("# the camera's pose in the world", Z_UP),
        ("# t x y z quat_x quat_y quat_z quat_w", Z_UP),
        (f"time {POSE}".replace(" ", ","), Y_UP),
    ],
)
def test_tums_rows_have_z_up_whatever_stands_above_them(ombro, header, position_m):
    assert follow(ombro, header) == (0.5, position_m)


@pytest.mark.parametrize(
    ("name", "start", "step"),
    [
        ("timestamp(s)", 0, 0.05),
        ("t_sec", 0, 0.05),
        ("stamp", 0, 0.05),
        ("time_ms", 0, 50),
        ("time_ms", 1403636579000, 50),
        ("Time (\N{MICRO SIGN}s)", 0, 50_000),
        ("#timestamp [ns]", 0, 50_000_000),
        ("%time", 1403636579 * 10**9, 50_000_000),
        ("", 1403636579 * 10**9, 50_000_000),
    ],
)
def test_times_are_read_in_their_unit(ombro, name, start, step):
    header = name and ",".join([name, *POSE.split()])
    assert follow(ombro, header, start, step)[0] == pytest.approx(0.05, abs=1e-6)


def test_times_of_an_unknown_unit_or_name_are_refused(ombro):
    for start in [1403636579 * 10**3, 1403636579 * 10**6]:
        assert "time_ms" in follow(ombro, "", start, 50, status=2)
    header = f"gps_time {POSE}"
    assert "column 'gps_time'" in follow(ombro, header, status=2)
    assert follow(ombro, header, 0, 1, "--set=cameras.a.path_rate_hz=4")[0] == 0.25
    assert follow(ombro, f"frame {POSE}")[0] == 0.1


@pytest.mark.parametrize("names", ["q0 q1 q2 q3", "quat_w quat_x quat_y quat_z"])
def test_a_quaternion_with_its_scalar_first_is_not_taken_for_tums(ombro, names):
    assert "qw" in follow(ombro, f"# t x y z {names}", status=2)
