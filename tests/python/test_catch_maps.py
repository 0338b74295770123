"""Catch ratios against geometry, against Runge-Kutta, and against the engine's own rain."""

import numpy as np
import pytest
from winds import follow, image_of, round_cylinder, steady, write

import ombro

pytestmark = pytest.mark.filterwarnings("ignore::ombro.OmbroWarning")

# Gunn and Kinzer's, by diameter in mm.
FALL_M_S = {0.5: 2.06, 1: 4.03, 2: 6.49, 4: 8.83}
HUT = {"name": "hut", "shape": "box", "size_m": (4, 3, 2), "position_m": (0, 1.5, 0)}
GROUND = {"name": "ground", "shape": "plane"}
WINDY = {"wind.velocity_m_s": (5, 0, 0), "catch.cell_m": 0.5}


def one_size(diameter_mm):
    return {"rain.distribution": "fixed", "rain.diameter_mm": diameter_mm}


def mapped(objects, changes):
    with ombro.CatchMap({"objects": objects}, changes) as rain:
        report = rain.run()
        report["faces"] = {(face["object"], face["facing"]): face for face in report["faces"]}
        return report, rain.read()


def mean(cells, values=None):
    return np.average(cells["ratio"] if values is None else values, axis=0, weights=cells["area"])


@pytest.mark.parametrize("diameter_mm", FALL_M_S)
def test_open_ground_takes_one_and_a_wall_the_slant(diameter_mm):
    report, cells = mapped([GROUND, HUT], WINDY | one_size(diameter_mm))
    upwind = cells[(cells["object"] == 0) & (cells["position"][:, 0] < -2)]
    assert mean(upwind) == pytest.approx(1, rel=0.03)
    faces = report["faces"]
    assert faces["hut", "up"]["ratio"] == pytest.approx(1, rel=0.03)
    assert faces["hut", "west"]["ratio"] == pytest.approx(5 / FALL_M_S[diameter_mm], rel=0.03)
    assert [faces["hut", side]["ratio"] for side in ("east", "north", "south")] == [0, 0, 0]
    assert ("hut", "down") not in faces


@pytest.mark.parametrize("is_field", [False, True])
def test_each_size_has_its_slant_and_the_whole_is_their_mean(is_field):
    write(image_of(steady(3, 0, 4), (-9, 0, -9), (9, 9, 9), 3))
    wind = {"wind.field": "wind.vti"} if is_field else {"wind.velocity_m_s": (3, 0, 4)}
    changes = wind | {"catch.cell_m": 1, "catch.target_error": 0.02, "rain.rate_mm_h": 10}
    with ombro.CatchMap({"objects": [HUT]}, changes) as rain:
        sizes, cells, (ratios, errors) = rain.run()["sizes"], rain.read(), rain.read_sizes()
    diameters_mm = np.arange(0.3005, 6, 0.001)
    falls_m_s = ombro.Scene().fall_speeds(1e-3 * diameters_mm)
    water = np.exp(-4.1 * 10**-0.21 * diameters_mm) * diameters_mm**3 * falls_m_s
    north = cells["normal"][:, 2] < -0.9
    assert mean(cells[north]) == pytest.approx(np.average(4 / falls_m_s, weights=water), rel=0.01)
    for size, ratio, error in zip(sizes, ratios[north].T, errors[north].T, strict=True):
        within = (diameters_mm > size["min_mm"]) & (diameters_mm < size["max_mm"])
        assert size["water_share"] == pytest.approx(water[within].sum() / water.sum(), rel=0.03)
        slant = np.average(4 / falls_m_s[within], weights=water[within])
        assert abs(ratio.mean() - slant) < 4 * np.linalg.norm(error) / len(error)
    assert ratios @ [size["water_share"] for size in sizes] == pytest.approx(cells["ratio"])


def test_the_stated_errors_are_the_scatter_between_seeds():
    runs = []
    for seed in range(24):
        changes = WINDY | {"sim.seed": seed, "catch.target_error": 0.1}
        with ombro.CatchMap({"objects": [GROUND, HUT]}, changes) as rain:
            face, cells = rain.run()["faces"][0], rain.read()
            sizes, size_errors = rain.read_sizes()
        assert face["cell_error"] <= 0.1
        runs.append((cells["ratio"], cells["error"], sizes, size_errors))
    ratios, errors, sizes, size_errors = map(np.array, zip(*runs, strict=True))
    for values, stated, tolerance in [(ratios, errors, 0.04), (sizes, size_errors, 0.03)]:
        wet = values.mean(0) > 0.1
        quotients = values.var(0, ddof=1)[wet] / (stated**2).mean(0)[wet]
        assert wet.sum() > 100
        assert np.sqrt(quotients.mean()) == pytest.approx(1, abs=tolerance)
        print(f"scatter over stated error: {np.sqrt(quotients.mean()):.3f}")


def test_a_tower_in_potential_flow_takes_what_runge_kutta_brings_it():
    wind = round_cylinder(radius_m=2, speed_m_s=6, across=2)
    write(image_of(wind, (-30, 0, -30), (30, 0, 30), 0.2))
    tower = {"name": "tower", "shape": "cylinder", "size_m": (4, 32, 4), "position_m": (0, 16, 0)}
    changes = {"wind.field": "wind.vti", "catch.cell_m": 5, "catch.target_error": 0.02}
    changes |= {"catch.min_m": (-2, 0, -2), "catch.max_m": (2, 10, 2)}
    changes |= {"domain.min_m": (-25, 0, -25), "domain.max_m": (25, 32, 25)}
    _, cells = mapped([tower], changes | one_size(1.1))

    fall_m_s = ombro.Scene().fall_speeds([1.1e-3])[0]
    state = np.zeros((2000, 6))
    state[:, 0], state[:, 2] = -25, (np.arange(2000) + 0.5) / 1000
    state[:, 3], state[:, 4] = 6, -fall_m_s
    has_hit = np.zeros(2000, bool)
    for _ in range(500):
        state = follow(wind, state, fall_m_s, 0.01)
        has_hit |= np.hypot(state[:, 0], state[:, 2]) < 2
    assert 0.3 < has_hit.mean() < 0.7
    # Each metre of height takes the rain that blows through the width of those that hit.
    caught = (cells["ratio"] * cells["area"])[abs(cells["normal"][:, 1]) < 0.5].sum() / 10
    assert caught == pytest.approx(4 * has_hit.mean() * 6 / fall_m_s, rel=0.02)


@pytest.mark.parametrize(
    "wind",
    [
        {"wind.velocity_m_s": (7, 0, 0), "wind.profile": "logarithmic"},
        {"wind.velocity_m_s": (3, 0, 0), "wind.turbulence_m_s": 1, "wind.eddy_m": 1},
        {"wind.velocity_m_s": (3, 0, 0), "wind.gust_m_s": 1, "wind.gust_period_s": 1},
    ],
)
def test_open_ground_takes_one_in_shear_eddies_and_gusts(wind):
    yard = {"name": "yard", "shape": "plane", "size_m": (12, 0, 12)}
    changes = wind | one_size(1.5) | {"catch.cell_m": 4, "catch.target_error": 0.02}
    _, cells = mapped([yard], changes)
    assert mean(cells) == pytest.approx(1, rel=0.02)
    assert cells["ratio"] == pytest.approx(np.ones(9), rel=0.07)


def test_a_wall_in_shear_takes_what_the_engines_gauge_does():
    wind = {"wind.velocity_m_s": (7, 0, 0), "wind.profile": "logarithmic"} | one_size(1)
    report, _ = mapped([GROUND, HUT], wind | {"catch.cell_m": 1, "catch.target_error": 0.02})
    gauge = {"name": "wall", "center_m": (0, 1.5, 0), "size_m": (2, 3), "normal": (-1, 0, 0)}
    scene = {"gauges": [gauge], "domain": {"min_m": (-0.5, 0, -1), "max_m": (0.1, 3, 1)}}
    with ombro.World(scene, wind | {"rain.rate_mm_h": 100}) as world:
        world.run(1)
        expected = world.measure("gauges.wall.rate_mm_h") / 100
    assert report["faces"]["hut", "west"]["ratio"] == pytest.approx(expected, rel=0.02)


# ---- Meshes ----

CORNERS = np.array([(x, y, z) for x in (-2, 2) for y in (0, 3) for z in (-1, 1)], float)
QUADS = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
)
TRIANGLES = np.vstack([QUADS[:, [0, 1, 2]], QUADS[:, [0, 2, 3]]])
OTHER_HALVES = np.vstack([QUADS[:, [1, 0, 3]], QUADS[:, [1, 3, 2]]])


def model(points, triangles, **keys):
    with open("hut.obj", "w", encoding="ascii") as file:
        file.writelines("v {:.4f} {:.4f} {:.4f}\n".format(*point) for point in points)
        file.writelines("f {} {} {}\n".format(*triangle) for triangle in triangles + 1)
    return {"name": "hut", "model": "hut.obj", **keys}


def by_place(cells, origin_m=0):
    places = np.round(np.hstack([cells["position"] - origin_m, cells["normal"]]), 2) + 0.0
    order = np.lexsort(places.T)
    return places[order], cells[order]


def subdivided(points, triangles):
    a, b, c = points[triangles].transpose(1, 0, 2)
    ab, bc, ca = 0.4 * a + 0.6 * b, (b + c) / 2, (c + a) / 2
    soup = np.stack([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca], 1).reshape(-1, 3)
    return soup, np.arange(len(soup)).reshape(-1, 3)


def test_winding_doubling_and_the_size_of_triangles_do_not_matter():
    flipped = TRIANGLES.copy()
    flipped[::3] = flipped[::3, ::-1]
    meshes = [
        (CORNERS, TRIANGLES),
        (CORNERS, flipped),
        (CORNERS, np.vstack([TRIANGLES, TRIANGLES[:, ::-1]])),
        (CORNERS, np.vstack([TRIANGLES, OTHER_HALVES])),
        subdivided(*subdivided(*subdivided(*subdivided(CORNERS, flipped)))),
    ]
    maps = []
    for mesh in meshes:
        cells = mapped([GROUND, model(*mesh)], WINDY | {"catch.target_error": 0.1})[1]
        maps.append(by_place(cells[cells["is_open"]]))
    for places, cells in maps:
        assert np.array_equal(places, maps[0][0])
        assert cells["area"] == pytest.approx(0.25, rel=1e-3)
        assert cells["ratio"] == pytest.approx(maps[0][1]["ratio"], abs=0.02)


@pytest.mark.parametrize("is_recentred", [True, False])
def test_a_surveyed_model_in_millimetres_gives_the_plain_ones_map(is_recentred):
    def flow(points):
        return round_cylinder(radius_m=2, speed_m_s=5, across=2)(points)

    changes = {"wind.field": "wind.vti", "catch.cell_m": 1, "catch.target_error": 0.1}
    write(image_of(flow, (-12, 0, -12), (12, 8, 12), 1))
    plain_places, plain = by_place(mapped([GROUND, model(CORNERS, TRIANGLES)], changes)[1])

    origin_m, z_up = (
        np.array([500_000.3, 500_000.7, 310]),
        np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]),
    )
    keys = {"unit": "mm", "up_axis": "z"} | ({"origin_m": origin_m} if is_recentred else {})
    shift_m = np.zeros(3) if is_recentred else origin_m @ z_up
    hut = model(1e3 * (CORNERS @ z_up.T + origin_m), TRIANGLES, **keys)
    low, high = 1e3 * (origin_m - (12, 12, 0)), 1e3 * (origin_m + np.array([12, 12, 8]))
    write(image_of(lambda p: flow((p / 1e3 - origin_m) @ z_up) @ z_up.T, low, high, 1000))
    changes |= {f"wind.{key}": value for key, value in keys.items()} | {"sim.seed": 2}
    places, far = by_place(mapped([GROUND | {"position_m": shift_m}, hut], changes)[1], shift_m)

    assert np.array_equal(places, plain_places)
    wet = plain["ratio"] > 0.1
    misses = (far["ratio"] - plain["ratio"])[wet] / np.hypot(far["error"], plain["error"])[wet]
    assert wet.sum() > 50
    assert abs(misses).max() < 4.5
    assert abs(misses.mean()) < 0.4
    assert misses.std() < 1.25


def test_a_floor_that_lies_askew_on_the_ground_is_no_part_of_the_roof():
    hut = model(CORNERS, TRIANGLES, rotation_deg=(0, 30, 0))
    report, _ = mapped([hut, GROUND], {"catch.cell_m": 0.5})
    roof = report["faces"]["hut", "up"]
    assert (roof["area_m2"], roof["ratio"]) == pytest.approx((8, 1), rel=0.01)


def test_a_sheet_that_is_as_wet_on_both_sides_faces_one_way():
    sheet = model(CORNERS, TRIANGLES[[0, 6]])
    eddies = {"wind.turbulence_m_s": 1, "catch.cell_m": 1, "catch.target_error": 0.3}
    report, _ = mapped([sheet], {**eddies, **one_size(1), "wind.eddy_m": 1})
    assert [face["area_m2"] for face in report["faces"].values()] == [pytest.approx(6)]


def test_the_default_domain_holds_the_wind_that_matters_to_the_target():
    # At r from the axis of a cylinder of radius R, the wind is R²/r² from the undisturbed one.
    wind = round_cylinder(radius_m=2, speed_m_s=8)
    field = write(image_of(wind, (-60, 0, -60), (60, 60, 60), (1, 1, 60)))
    for error, share in [(0.2, 0.05), (0.02, 0.01)]:
        changes = {"wind.field": field, "wind.up_axis": "y", "catch.target_error": error}
        with ombro.CatchMap({"objects": [HUT, GROUND]}, changes) as rain:
            assert 0.9 < rain.scene["domain.max_m"][1] / (2 / share**0.5) < 1.4


def test_a_thin_roof_keeps_its_two_sides_apart_and_a_ball_its_area():
    roof = {"name": "roof", "shape": "box", "size_m": (2, 0.004, 2), "position_m": (0, 2.1, 0)}
    ball = {"name": "ball", "shape": "sphere", "size_m": (2, 2, 2), "position_m": (4, 1.2, 0)}
    turned = HUT | {"position_m": (-6, 1.5, 0), "rotation_deg": (0, 45, 0)}
    report, cells = mapped([GROUND, roof, ball, turned], {"catch.cell_m": 0.5})
    assert report["faces"]["roof", "up"]["ratio"] == pytest.approx(1, rel=0.03)
    assert report["faces"]["roof", "up"]["area_m2"] == pytest.approx(4)
    assert report["faces"]["hut", "up"]["area_m2"] == pytest.approx(8, rel=1e-4)
    assert cells["area"].max() < 0.25 * np.sqrt(3)
    on_ball = cells[cells["object"] == 2]
    assert len(on_ball) < 200
    assert on_ball["area"].sum() == pytest.approx(4 * np.pi, rel=0.01)
    misses = on_ball["ratio"] - np.maximum(on_ball["normal"][:, 1], 0)
    assert (abs(misses) < 4 * on_ball["error"] + 0.05)[on_ball["area"] > 0.01].all()


def test_cases_turn_the_wind_or_scale_the_field():
    write(image_of(steady(0, 0, 2), (-9, 0, -9), (9, 9, 9), 3))
    cases = [
        {"name": "east", "speed_m_s": 4, "from_deg": 90},
        {"name": "cfd", "speed_m_s": 6, "field": "wind.vti"},
        {"name": "plain", "rate_mm_h": 3},
    ]
    scene = {"objects": [HUT], "wind_cases": cases}
    with ombro.CatchMap(scene, WINDY | one_size(2) | {"catch.cell_m": 1}) as rain:
        assert rain.cases == ("east", "cfd", "plain")
        for case, facing, speed_m_s in zip(
            rain.cases, ("east", "north", "west"), (4, 6, 5), strict=True
        ):
            faces = rain.run(case)["faces"]
            wet = {face["facing"]: face["ratio"] for face in faces if face["ratio"] > 0}
            assert wet == pytest.approx({"up": 1, facing: speed_m_s / FALL_M_S[2]}, rel=0.04)
        corners, owners = rain.read_triangles()
        sides = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
        cells = rain.read()
        facing_areas = (sides * cells["normal"][owners]).sum(1)
        assert np.bincount(owners, facing_areas) == pytest.approx(cells["area"])
        with pytest.raises(ombro.NotFoundError, match="east, cfd, plain"):
            rain.run("north")


def test_a_record_gives_the_sizes_and_the_depth(tmp_path):
    names = ",".join(f"n{i}" for i in range(1, 21))
    counts = ",".join("900" if i == 11 else "0" for i in range(1, 21))
    (tmp_path / "rd80.csv").write_text(f"time,interval,{names}\n2024-06-01 14:00,60,{counts}\n")
    report, _ = mapped([HUT], WINDY | {"rain.record": "rd80.csv"})
    assert report["depth_mm"] == pytest.approx(900 * np.pi / 6 * 1.912**3 / 5000, rel=2e-3)
    assert [size["min_mm"] for size in report["sizes"]] == [1.5, 2]
    assert report["faces"]["hut", "west"]["ratio"] == pytest.approx(5 / 6.3, rel=0.03)

    (tmp_path / "gauge.csv").write_text("time_h,mm/h\n1,0\n2,3\n3,0\n")
    gauged, steady_rain = (
        mapped([HUT], WINDY | rain)[1]["ratio"]
        for rain in ({"rain.record": "gauge.csv"}, {"rain.rate_mm_h": 3})
    )
    assert gauged == pytest.approx(steady_rain)


def test_a_world_writes_its_disdrometers(tmp_path):
    scene = {"disdrometers": [{"name": "mast"}], "sim": {"max_particles": 5000}}
    with ombro.World(scene) as world, world.record_disdrometers("r.csv", interval_s=0.1):
        world.run(0.25)
        assert len((tmp_path / "r.csv").read_text().splitlines()) == 3
    assert (tmp_path / "r.csv").read_text().splitlines()[-1].startswith("mast,0.2,0.25,")


def test_resolved_drops_are_left_out_and_collisions_noted():
    changes = {"resolved_drops.far.position_m": (0, 900, 0), "collisions.enabled": True}
    with pytest.warns(Warning, match="collisions.enabled has no effect"):
        ombro.CatchMap({"objects": [HUT]}, changes).close()
