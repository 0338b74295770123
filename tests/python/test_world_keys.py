"""Keys of the simulation, its files and its cameras that no larger test turns on."""

from pathlib import Path

import numpy as np
import pytest
from small_worlds import VACUUM, YARD, make
from winds import image_of, round_cylinder, steady, write

import ombro

pytestmark = pytest.mark.filterwarnings("ignore::ombro.OmbroWarning")

CART = {"name": "cart", "shape": "box", "size_m": (0.4, 0.4, 0.4), "velocity_m_s": (5, 0, 0)}
DAYS = "time,a,b\n01/02/2024 00:00,1,2\n01/02/2024 00:10,3,2\n01/02/2024 00:20,4,6\n"
TOLD = {"rain.record_column": "a", "rain.record_unit": "mm", "rain.record_date_order": "dmy"}
TOLD["rain.record_cumulative"] = False


@pytest.mark.parametrize(
    ("changes", "start", "depth_mm"),
    [
        ({}, "2024-01-31 23:50", 8),
        ({"rain.record_column": "b"}, "2024-01-31 23:50", 10),
        ({"rain.record_date_order": "mdy"}, "2024-01-01 23:50", 8),
        ({"rain.record_stamps": "start"}, "2024-02-01 00:00", 8),
        ({"rain.record_cumulative": True}, "2024-02-01 00:00", 3),
        ({"rain.record_unit": "cm"}, "2024-01-31 23:50", 80),
        ({"rain.record_unit": "in/h"}, "2024-01-31 23:50", 8 * 25.4 / 6),
        ({"rain.record_unit": "mm/min"}, "2024-01-31 23:50", 80),
        ({"rain.record_unit": "mm/day"}, "2024-01-31 23:50", 8 / 144),
        ({"rain.record_unit": "mm/h", "rain.record_interval_s": 300}, "2024-01-31 23:55", 8 / 12),
    ],
)
def test_a_table_is_read_as_its_keys_say(changes, start, depth_mm):
    Path("log.csv").write_text(DAYS)
    facts = ombro.inspect("log.csv", TOLD | changes)
    assert (facts["start"][:16], facts["depth_mm"]) == (start, pytest.approx(depth_mm))


def test_a_station_is_chosen():
    Path("log.csv").write_text("station,time_s,rain_mm\nA,60,1\nB,60,2\nA,120,0.5\nB,120,1\n")
    assert ombro.inspect("log.csv", {"rain.record_station": "B"})["depth_mm"] == pytest.approx(3)


def test_the_tolerance_decides_which_counts_are_rain():
    """Drops of 1.06 mm at 4.4 m/s, which is their speed, and as many at a quarter of it."""
    counts = np.zeros((32, 32), int)
    counts[[20, 10], 8] = 100
    Path("log.mis").write_text(
        "09:00060\n20:12:00:00\n21:01.02.2024\n93:"
        + "".join(f"{n:03};" for n in counts.flat)
        + "\n"
    )
    shares = [
        ombro.inspect("log.mis", {"rain.record_speed_tolerance": tolerance})["filtered_water_share"]
        for tolerance in (0.6, 0.9)
    ]
    assert shares == pytest.approx([0.5, 0])


def test_models_and_fields_may_be_in_feet():
    Path("roof.obj").write_text("v 0 0 0\nv 10 0 0\nv 0 10 10\nf 1 2 3\n")
    assert ombro.inspect("roof.obj", {"objects.model.unit": "ft"})["max_m"] == pytest.approx(
        [3.048] * 3
    )
    write(image_of(steady(3, 0, 0), (0, 0, 0), (10, 10, 10), 5))
    assert ombro.inspect("wind.vti", {"wind.unit": "ft"})["max_m"] == pytest.approx([3.048] * 3)


def test_a_variant_picks_another_prop():
    def top_m(variant):
        tree = {"name": "tree", "shape": "tree", "variant": variant}
        ombro.Scene({"objects": [tree]}).save("tree.yaml", force=True)
        return ombro.inspect("tree.yaml")["max_m"]

    assert top_m(1) == top_m(1) != top_m(2)


@pytest.mark.parametrize(("moves", "face_m"), [(True, 0.7), (False, 0.2)])
def test_without_motion_things_stay_where_they_began(moves, face_m):
    with make(YARD | {"objects": [CART]}, VACUUM | {"sim.motion": moves}) as world:
        world.run(0.1)
        assert world.cast((1, 0.1, 0), (-1, 0.1, 0)).position_m[0] == pytest.approx(
            face_m, abs=1e-3
        )


def test_what_moves_has_patches_of_its_own_size():
    def patches(side_m):
        with make(YARD | {"objects": [CART]}, VACUUM | {"ground.moving_patch_m": side_m}) as world:
            return world.measure("ground.patches")

    assert patches(0.02) / patches(0.04) == pytest.approx(4, rel=0.25)


@pytest.mark.parametrize("is_open", [True, False])
def test_open_water_takes_what_metal_keeps(is_open):
    lake = {"materials.lake.like": "metal", "materials.lake.open_water": is_open}
    with make(changes=lake | {"objects.floor.material": "lake", "splash.model": "none"}) as world:
        world.run(0.1)
        water = world.report()["water_m3"]
    landed_m3 = 4 * 0.1 * 25e-3 / 3600
    assert water["absorbed"] + water["on_surfaces"] == pytest.approx(landed_m3, rel=0.2)
    assert water["absorbed"] > 0.4 * landed_m3 if is_open else water["absorbed"] == 0


def test_a_wind_case_has_its_own_rate():
    hut = {
        "objects": [{"name": "hut", "shape": "box"}],
        "catch": {"cell_m": 1, "target_error": 0.02},
    }
    light = {"name": "light", "speed_m_s": 5, "from_deg": 270}
    both = hut | {"wind_cases": [light, light | {"name": "heavy"}]}
    both |= {"wind_cases.light.rate_mm_h": 1, "wind_cases.heavy.rate_mm_h": 100}

    def ratio(scene, *case):
        with ombro.CatchMap(scene) as rain:
            return max(
                face["ratio"] for face in rain.run(*case)["faces"] if face["facing"] == "west"
            )

    plain = hut | {"rain": {"rate_mm_h": 1}, "wind": {"velocity_m_s": (5, 0, 0)}}
    assert ratio(both, "light") == pytest.approx(ratio(plain), rel=0.03)
    assert ratio(plain) > 1.4 * ratio(both, "heavy")


def test_a_catch_map_converges_as_its_steps_shorten():
    write(image_of(round_cylinder(1, 5, across=2), (-6, 0, -6), (6, 4, 6), (0.25, 4, 0.25)))
    tower = {"name": "tower", "shape": "cylinder", "size_m": (2, 2, 2), "position_m": (0, 1, 0)}
    changes = {"wind.field": "wind.vti", "catch.cell_m": 2, "catch.target_error": 0.5}
    changes |= {"rain.distribution": "fixed", "rain.diameter_mm": 1}

    def windward(step_m):
        with ombro.CatchMap({"objects": [tower]}, changes | {"catch.step_m": step_m}) as rain:
            return next(face["ratio"] for face in rain.run()["faces"] if face["facing"] == "west")

    fine, fair, coarse = map(windward, [0.1, 0.2, 3])
    assert abs(coarse - fine) > 5 * abs(fair - fine) > 0


def test_a_path_without_times_is_paced_and_shifted():
    Path("poses.txt").write_text("".join(f"1 0 0 {x} 0 1 0 0 0 0 1 0\n" for x in range(5)))
    camera = {"name": "car", "path": "poses.txt", "path_rate_hz": 2, "path_shift_m": (0, 1.5, -3)}
    with make(YARD | {"cameras": [camera]}, VACUUM) as world:
        assert world.view("car", time_s=1).position_m == pytest.approx((2, 1.5, -3))


def test_a_scenes_lens_is_opencvs():
    matrix, coefficients = (
        [[90, 0, 30], [0, 80, 20], [0, 0, 1]],
        (0.1, 0.02, 0.001, 0.002, 0.003, 0.04, 0.005, 0.006),
    )
    camera = {"name": "main", "size_px": (64, 48), "focal_px": (90, 80), "center_px": (30, 20)}
    camera |= {
        "k1_k2_k3": (0.1, 0.02, 0.003),
        "p1_p2": (0.001, 0.002),
        "k4_k5_k6": (0.04, 0.005, 0.006),
    }
    with make(YARD | {"cameras": [camera]}, VACUUM) as world:
        lens = world.view().lens
    assert lens.matrix.tolist() == matrix
    assert vars(lens) == vars(ombro.Lens.from_matrix(matrix, coefficients)) | {"size": (64, 48)}
    with pytest.raises(ombro.InputError, match="camera matrix"):
        ombro.Lens.from_matrix(np.ones((3, 3)))
