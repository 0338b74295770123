"""The acoustics of `World.listen`, against the impacts in a trace and the laws of free sound."""

import numpy as np
import pytest
from small_worlds import make

import ombro

RATE_HZ = 48000
GAIN_DB = -20
# docs/sound.md states these.
EFFICIENCY = {"metal": 6e-5, "grass": 3e-7, "asphalt": 2e-6}
IMPEDANCE_PA_S_M = 413


def field(material, ear_m=(0, 1, 0), **changes):
    """A square metre of it in rain."""
    scene = {
        "domain": {"min_m": [-0.5, 0, -0.5], "max_m": [0.5, 0.2, 0.5]},
        "sim": {"max_particles": 30000},
        "ground": {"water": False},
        "sound": {"gain_db": GAIN_DB},
        "objects": [{"name": "floor", "shape": "plane", "material": material}],
        "cameras": [{"name": "ear", "position_m": ear_m, "look_at_m": np.add(ear_m, (0, 0, -1))}],
    }
    return make(scene, {key.replace("__", "."): value for key, value in changes.items()})


def pascals(world, duration_s=0.5, **options):
    with world, world.listen() as sound:
        world.run(duration_s)
        return sound.read(**options).astype(float) / 10 ** (GAIN_DB / 20)


def power(samples):
    return np.mean(samples**2)


def spectrum(samples):
    """The shares of the power, and their frequencies."""
    powers = (np.abs(np.fft.rfft(samples, axis=0)) ** 2).sum(axis=1)
    return powers / powers.sum(), np.fft.rfftfreq(len(samples), 1 / RATE_HZ)


def median_hz(samples):
    shares, frequencies_hz = spectrum(samples)
    return frequencies_hz[np.searchsorted(shares.cumsum(), 0.5)]


def share_between(samples, low_hz, high_hz):
    shares, frequencies_hz = spectrum(samples)
    return shares[(frequencies_hz > low_hz) & (frequencies_hz < high_hz)].sum()


def heard_and_due(folder, material, duration_s, **changes):
    """Mean squares of the pressure: of the samples, and from the kinetic energy in a trace."""
    world = field(material, **changes)
    world.record_trace(folder / "run.vtkhdf", fraction=1, interval_s=duration_s, force=True)
    heard = power(pascals(world, duration_s))
    with ombro.Trace(folder / "run.vtkhdf") as trace:
        impacts = trace.read("impacts")
    mass_kg = 998.2 * np.pi / 6 * impacts["diameter"].astype(float) ** 3 * impacts["weight"]
    kinetic_j = mass_kg / 2 * impacts["velocity"][:, 1] ** 2
    areas_m2 = 2 * np.pi * ((impacts["position"] - (0, 1, 0)) ** 2).sum(axis=1)
    intensity_w_m2 = EFFICIENCY[material] * np.sum(kinetic_j / areas_m2) / duration_s
    return heard, IMPEDANCE_PA_S_M * intensity_w_m2, impacts["weight"].max()


def test_power_rises_with_the_rain_in_step_with_the_kinetic_energy(tmp_path):
    rates_mm_h = [2, 10, 50, 200]
    found = [heard_and_due(tmp_path, "asphalt", 0.5, rain__rate_mm_h=rate) for rate in rates_mm_h]
    heard, due, _ = np.transpose(found)
    print("heard over due", heard / due, "dB", 10 * np.log10(heard / 4e-10))
    assert heard == pytest.approx(due, rel=0.06)
    # Marshall-Palmer rain's kinetic energy goes as the rate to a power of about 1.2.
    assert np.polyfit(np.log(rates_mm_h), np.log(heard), 1)[0] == pytest.approx(1.2, abs=0.1)


@pytest.mark.filterwarnings("ignore:each particle stands for")
def test_weighted_particles_are_heard_with_all_of_their_drops(tmp_path):
    heard, due, weight = heard_and_due(
        tmp_path,
        "metal",
        2,
        rain__rate_mm_h=400,
        sim__max_particles=1000,
        splash__model="none",
        domain__max_m=(0.5, 2, 0.5),
        sim__detail_share=0,
    )
    print("heard over due", heard / due, "weight", weight)
    assert weight > 10 and heard == pytest.approx(due, rel=0.1)


def test_metal_is_louder_and_brighter_than_grass():
    metal, grass = (pascals(field(name, splash__model="none")) for name in ["metal", "grass"])
    print(10 * np.log10(power(metal) / power(grass)), "dB", median_hz(metal), median_hz(grass))
    assert power(metal) / power(grass) == pytest.approx(
        EFFICIENCY["metal"] / EFFICIENCY["grass"], rel=0.1
    )
    assert median_hz(metal) > 2 * median_hz(grass)


def test_a_material_sounds_as_the_one_that_it_is_like():
    tin = pascals(field("tin", materials__tin__like="metal"), 0.05)
    assert tin.any() and np.array_equal(tin, pascals(field("metal"), 0.05))


def one_drop(ear_m, material="asphalt", diameter_m=2e-3, speed=1, **changes):
    """It lands at the origin after 25 ms, at 4 m/s."""
    calm = {"rain__rate_mm_h": 0, "drag__model": "none", "splash__model": "none"}
    world = field(material, ear_m, **calm, **changes)
    start_m_s = 4 - 9.80665 * 0.025
    world.add_drops(
        position_m=(0, (start_m_s + 4) / 2 * 0.025, 0),
        velocity_m_s=(0, -start_m_s, 0),
        diameter_m=diameter_m,
    )
    return pascals(world, 0.15, speed=speed)


def onset_s(channel):
    return np.argmax(channel != 0) / RATE_HZ


def test_one_drop_falls_off_as_the_square_and_comes_late_from_its_side():
    near, far, right = (one_drop(ear_m) for ear_m in [(0, 1, 0), (0, 8, 0), (-1, 0, 0)])
    assert power(near) / power(far) == pytest.approx(64, rel=0.03)
    assert onset_s(near[:, 0]) == pytest.approx(0.025 + 1 / 343, abs=2e-3)
    assert onset_s(far[:, 0]) - onset_s(near[:, 0]) == pytest.approx(7 / 343, abs=1e-4)
    assert power(right) == pytest.approx(power(near), rel=0.01)
    assert power(right[:, 1]) > 5 * power(right[:, 0])
    assert onset_s(right[:, 0]) - onset_s(right[:, 1]) == pytest.approx(6.6e-4, abs=5e-5)


def test_a_larger_drop_is_louder_by_its_mass_and_deeper():
    small, large = (one_drop((0, 1, 0), diameter_m=size_m) for size_m in [1e-3, 4e-3])
    assert power(large) / power(small) == pytest.approx(64, rel=0.02)
    assert median_hz(large) < 0.8 * median_hz(small)


def test_slow_motion_delays_a_drop_and_keeps_its_sound():
    usual, slow = (one_drop((0, 1, 0), speed=speed)[:, 0] for speed in [1, 0.1])
    assert len(slow) == 10 * len(usual)
    assert onset_s(slow) - onset_s(usual) == pytest.approx(9 * 0.025, abs=2e-3)
    assert np.array_equal(np.trim_zeros(slow), np.trim_zeros(usual))


def test_rain_falls_off_with_distance_where_the_listener_is_placed():
    world = field("asphalt", rain__distribution="fixed", splash__model="none")
    powers = []
    with world, world.listen() as sound:
        for height_m in [3, 12]:
            sound.place((0, height_m, 0), (0, height_m, -1))
            world.run(0.1)
            sound.read()
            world.run(1)
            powers.append(power(sound.read()))
    assert powers[0] / powers[1] == pytest.approx(16, rel=0.15)


def test_a_listener_on_a_moving_plate_hears_what_a_fixed_one_does_in_that_wind():
    def heard(start_m, speed_m_s, wind_m_s):
        plate = {"name": "plate", "shape": "plane", "size_m": [0.4, 0.4], "material": "plastic"}
        plate |= {"position_m": [start_m, 0.4, 0], "rotation_deg": [0, 0, -60]}
        ear = {"name": "ear", "parent": "plate", "position_m": [0, 0, 0.5], "look_at_m": [0, 0, 0]}
        scene = {
            "rain": {"rate_mm_h": 100, "distribution": "fixed"},
            "wind": {"velocity_m_s": [wind_m_s, 0, 0]},
            "domain": {"min_m": [-3, 0, -0.3], "max_m": [3, 0.8, 0.3]},
            "sim": {"max_particles": 30000},
            "ground": {"water": False},
            "splash": {"model": "none"},
            "sound": {"gain_db": GAIN_DB},
            "objects": [{**plate, "velocity_m_s": [speed_m_s, 0, 0]}],
            "cameras": [ear],
        }
        return power(pascals(make(scene), 0.5))

    assert heard(-2.5, 10, 0) == pytest.approx(heard(0, 0, -10), rel=0.12)


def test_only_standing_water_has_the_bubbles_of_drizzle():
    drizzle = {"rain__distribution": "fixed", "rain__diameter_mm": 1, "rain__rate_mm_h": 4}
    flooded = {"ponds__pond__center_m": (0, 0.03, 0), "ponds__pond__size_m": (2, 2)}

    def ringing(material, **changes):
        samples = pascals(field(material, **drizzle, **changes), 0.1)
        return share_between(samples, 12e3, 20e3)

    shares = {
        "lake": ringing("water"),
        "pond": ringing("asphalt", ground__water=True, **flooded),
        "wet road": ringing("asphalt", ground__water=True, sim__spin_up_s=1),
        "metal": ringing("metal"),
        "grass": ringing("grass"),
    }
    print(shares)
    assert min(shares.pop("lake"), shares.pop("pond")) > 0.6 and max(shares.values()) < 0.2


@pytest.mark.parametrize("gain_db", [10, 60])
def test_a_cloudburst_on_metal_at_10_cm_does_not_clip(gain_db):
    world = field("metal", (0, 0.1, 0), rain__rate_mm_h=2000, sound__gain_db=gain_db)
    with world, world.listen() as sound:
        world.run(0.2)
        samples = np.abs(sound.read())
    assert 0.7 < samples.max() <= 0.8
    # Noise that is cut off crowds at its ceiling.
    assert np.mean(samples > 0.97 * samples.max()) < 1e-3


def test_a_dry_world_is_silent_and_readings_add_up_to_its_time():
    with field("metal", rain__rate_mm_h=0, sim__dt_s=1 / 700) as world:
        sound, parts = world.listen("ear"), []
        for _ in range(7):
            world.step()
            parts.append(sound.read())
        samples = np.concatenate(parts)
        assert samples.shape == (sound.rate_hz // 100, 2) and samples.dtype == np.float32
        assert not samples.any()
        with pytest.raises(ombro.InputError, match="already has a listener"):
            world.listen()
        with pytest.raises(ombro.InputError, match="speed is 0"):
            sound.read(speed=0)
    with pytest.raises(ombro.ClosedError):
        sound.read()
