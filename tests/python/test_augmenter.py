"""Rain over photos, as arrays."""

import dataclasses

import numpy as np
import pytest
from optics import linear, marshall_palmer_cover_per_m, pixel_grid, rays

import ombro

pytestmark = pytest.mark.filterwarnings("ignore::ombro.OmbroWarning")

WIDTH, HEIGHT = 161, 97
PLAIN = ombro.Lens(focal_px=(300, 300), center_px=(80, 48))
BARREL = ombro.Lens(focal_px=(300, 303), center_px=(84, 45), distortion=(-0.6, 0.4, 0.01, 0.01))
FAR = np.full((HEIGHT, WIDTH), 60, np.float32)
GREY = np.full((HEIGHT, WIDTH, 3), 0.2, np.float32)
SMALL = {"render.max_streaks": 100000}


@pytest.fixture(scope="module")
def wet():
    changes = {"photo.lens_wet_s": 6, "photo.lens_wind_m_s": 8}
    with ombro.Augmenter(changes=SMALL | changes) as augmenter:
        yield augmenter


@pytest.fixture(scope="module")
def dry():
    """Its lens stays dry, it has no aperture, and nothing lights its rain but the photo."""
    changes = {"photo.lens_wet_s": 0, "photo.sky": 0, "photo.holes": "far", "render.defocus": False}
    with ombro.Augmenter(changes=SMALL | changes) as augmenter:
        yield augmenter


def noise(kind, channels):
    shape = (HEIGHT, WIDTH, channels) if channels else (HEIGHT, WIDTH)
    values = np.random.default_rng(channels).random(shape)
    return (values * (2 if kind == np.float32 else np.iinfo(kind).max + 1)).astype(kind)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("channels", range(5))
def test_any_photo_keeps_its_bits_without_rain_and_its_alpha_with_it(wet, kind, channels):
    photo = noise(kind, channels)
    for lens in (PLAIN, BARREL):
        assert np.array_equal(wet.apply(photo, FAR, lens, rate_mm_h=0), photo)
    rainy = wet.apply(photo, FAR, PLAIN, rate_mm_h=50)
    assert (rainy.shape, rainy.dtype) == (photo.shape, photo.dtype)
    assert (rainy != photo).reshape(HEIGHT, WIDTH, -1)[..., 0].mean() > 0.9
    assert channels not in (2, 4) or np.array_equal(rainy[..., -1], photo[..., -1])


@pytest.mark.parametrize("lens", [PLAIN, BARREL], ids=["plain", "barrel"])
def test_its_layers_recompose_the_result(wet, lens):
    photo = noise(np.uint8, 3)
    rainy = wet.apply(photo, FAR, lens, rate_mm_h=100)
    haze, rain, glass = map(wet.read, ["haze", "rain", "glass"])
    light = linear(photo) * haze[..., 3:] + haze[..., :3]
    for layer in (rain, glass):
        light = light * (1 - layer[..., 3:]) + layer[..., :3]
    levels = rainy.astype(float)
    assert (np.minimum(light, 1) <= linear(levels + 1.01)).all()
    assert (light >= linear(levels - 1.01)).all()
    ids = wet.read("glass_drop")
    assert len(np.unique(ids)) > 2
    assert glass[ids > 0, 3].mean() > 2 * glass[ids == 0, 3].mean() > 0


@pytest.mark.parametrize("rate_mm_h", [5, 50, 200])
@pytest.mark.parametrize("lens", [PLAIN, BARREL], ids=["plain", "barrel"])
def test_streaks_and_haze_dim_as_the_drops_cross_sections_say(dry, lens, rate_mm_h):
    cover_per_m = marshall_palmer_cover_per_m(rate_mm_h)
    slant = np.linalg.norm(rays(lens, (WIDTH, HEIGHT)), axis=-1)
    for depth_m in (8, 60):
        dry.apply(GREY, np.full_like(FAR, depth_m), lens, rate_mm_h=rate_mm_h)
        streaks, haze = -np.log1p(-dry.read("rain")[..., 3]), -np.log(dry.read("haze")[..., 3])
        assert ((streaks + haze) / slant).mean() == pytest.approx(
            2 * cover_per_m * depth_m, rel=0.04
        )
        if depth_m == 8:
            assert (streaks / slant).mean() == pytest.approx(8 * cover_per_m, rel=0.06)


def test_depth_hides_streaks(dry):
    depth = np.where(pixel_grid((WIDTH, HEIGHT))[..., 0] < 80, 0.04, 60)
    dry.apply(GREY, depth, PLAIN, rate_mm_h=200)
    opacity = dry.read("rain")[..., 3]
    assert not opacity[:, :80].any()
    assert opacity[:, 80:].min() > 0


def test_the_photo_lights_the_rain(dry, wet):
    orange = np.broadcast_to(np.float32([0.6, 0.2, 0.05]), GREY.shape)
    # Rain takes no light away, so in even surroundings it cannot be seen.
    assert dry.apply(orange, FAR, PLAIN, rate_mm_h=200) == pytest.approx(orange, rel=0.01)
    assert not wet.apply(0 * GREY, FAR, PLAIN, rate_mm_h=200).any()
    lamp = 0 * GREY
    lamp[40:56, :16] = [5, 0, 0]
    dry.apply(lamp, FAR, PLAIN, rate_mm_h=200)
    rain = dry.read("rain")
    assert not rain[..., 1:3].any()
    near, far = (rain[:, part, 0].sum() / rain[:, part, 3].sum() for part in np.s_[:40, -40:])
    assert near > 1.2 * far > 0
    # A sky that the photo does not show makes streaks brighter than what they cross.
    wet.apply(GREY, FAR, PLAIN, rate_mm_h=50)
    rain = wet.read("rain").sum((0, 1))
    assert 1.5 * 0.2 < rain[1] / rain[3] < 3 * 0.2


def test_holes_are_far_or_filled(dry, wet):
    depth = np.where(pixel_grid((WIDTH, HEIGHT))[..., 0] < 80, 4.0, 16.0)
    sparse = np.where(np.random.default_rng(1).random(depth.shape) < 0.05, depth, 0)
    sparse[0, :5] = [np.nan, -1, -np.inf, np.inf, 5000]
    known = (sparse > 0) & (sparse < 1000)
    dry.apply(GREY, sparse, PLAIN)
    assert np.array_equal(dry.read("depth"), np.where(known, depth, 1000))
    wet.apply(GREY, sparse, PLAIN)
    filled = wet.read("depth")
    assert np.array_equal(filled[known], depth[known])
    assert filled[0, 3] == filled[0, 4] == 1000
    away = np.abs(np.arange(WIDTH) - 80) > 20
    assert filled[25:, away] == pytest.approx(depth[25:, away], rel=0.1)
    wet.apply(GREY, 0 * FAR, PLAIN)
    assert (wet.read("depth") == 1000).all()


def streaks_of(augmenter, **shot):
    augmenter.apply(GREY, FAR / 30, PLAIN, **{"rate_mm_h": 20} | shot)
    return augmenter.read("rain")[..., 3]


def slant_of(opacity):
    """The angle from upright along which the layer changes least, towards the right going down."""
    down, across = np.gradient(opacity)
    return np.degrees(np.arctan2(-2 * (down * across).sum(), (across**2 - down**2).sum()) / 2)


def test_the_cameras_motion_and_roll_turn_the_streaks():
    changes = {"rain.distribution": "fixed", "photo.lens_wet_s": 0, "cameras.main.f_number": 0.5}
    with ombro.Augmenter(changes=SMALL | changes) as augmenter:
        assert slant_of(streaks_of(augmenter)) == pytest.approx(0, abs=1)
        # Drops of 2 mm fall at 6.49 m/s (Gunn and Kinzer 1949).
        assert slant_of(streaks_of(augmenter, velocity_m_s=(6.49, 0, 0))) == pytest.approx(
            -45, abs=2
        )
        # In a world whose z is up, looking along y, rolled clockwise by 45 degrees.
        half = np.sqrt(0.5)
        pose = [[half, -half, 0, 0], [0, 0, 1, 0], [-half, -half, 0, 0]]
        assert slant_of(streaks_of(augmenter, pose=pose, up_axis="z")) == pytest.approx(45, abs=2)


def test_one_seed_is_one_shower_from_any_place_and_time():
    changes = {"rain.distribution": "fixed", "photo.lens_wet_s": 0, "render.streak_highlights": 0}
    with ombro.Augmenter(changes=SMALL | changes) as augmenter:
        fall_m_s = ombro.Scene("photo").fall_speeds([2e-3])[0]

        def pose_at(y_m):
            return [[1, 0, 0, 5e5], [0, -1, 0, y_m], [0, 0, -1, 4e6]]

        first = streaks_of(augmenter, pose=pose_at(0), time_s=1e9)
        # A camera that has fallen with the drops sees the same ones.
        later = streaks_of(augmenter, pose=pose_at(-fall_m_s / 8), time_s=1e9 + 1 / 8)
        other = streaks_of(augmenter, pose=pose_at(0), time_s=1e9, seed=2)
        heavier = streaks_of(augmenter, pose=pose_at(0), time_s=1e9, rate_mm_h=40)
    assert np.corrcoef(first.flat, later.flat)[0, 1] > 0.98
    assert abs(np.corrcoef(first.flat, other.flat)[0, 1]) < 0.2
    assert (heavier >= first - 1e-4).all()
    assert (heavier > 0).sum() > 1.3 * (first > 0).sum() > 0


def test_a_baseline_moves_the_camera_and_an_upturned_one_is_noted(dry):
    right = dataclasses.replace(PLAIN, offset_m=(0.5, 0, 0))
    moved = dry.apply(noise(np.uint8, 3), FAR / 30, PLAIN, pose=np.eye(4) + 0.5 * np.eye(4, k=3))
    assert np.array_equal(dry.apply(noise(np.uint8, 3), FAR / 30, right, pose=np.eye(4)), moved)
    assert any("upside down" in note for note in dry.notes)


def test_a_photo_does_not_depend_on_those_before_it(wet):
    photo = noise(np.uint8, 3)
    shots = [{"seed": 5}, {"time_s": 0.3}, {"time_s": 0.4}, {"time_s": 0.4, "rate_mm_h": 9}]
    forward, ids = [], []
    for shot in shots:
        forward.append(wet.apply(photo, FAR, PLAIN, **{"rate_mm_h": 100} | shot))
        ids.append(set(wet.read("glass_drop").flat) - {0})
    for shot, expected in zip(shots[::-1], forward[::-1], strict=True):
        assert np.array_equal(wet.apply(photo, FAR, PLAIN, **{"rate_mm_h": 100} | shot), expected)
    assert ids[1] & ids[2]
    assert not ids[1] & ids[0]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"depth": FAR[1:]}, r"depth has the shape \(96, 161\), but the image has \(97, 161\)"),
        ({"depth": FAR.astype(np.uint16)}, "depth_scale"),
        ({"image": GREY.transpose(2, 0, 1)}, "channels last"),
        ({"image": GREY.astype(int)}, "uint8, uint16 or floats"),
        ({"image": GREY[:0], "depth": FAR[:0]}, "161 x 0"),
        ({"rate_mm_h": -1}, "from 0 to 2000"),
        ({"time_s": np.nan}, "in seconds"),
        ({"pose": 2 * np.eye(4)[:3]}, "without scale"),
        ({"lens": np.eye(3)}, "give a Lens"),
        ({"lens": ombro.Lens(focal_px=(9, 9), center_px=(600, 170))}, "far from the middle"),
        ({"lens": ombro.Lens(focal_px=(9, 9), center_px=(9, 9), size=(64, 64))}, "another shape"),
    ],
)
def test_bad_input_is_refused(wet, arguments, complaint):
    with pytest.raises(ombro.InputError, match=complaint):
        wet.apply(**{"image": GREY, "depth": FAR} | arguments)


def test_a_scene_with_scenery_is_refused():
    with pytest.raises(ombro.InputError, match="base: photo"):
        ombro.Augmenter("shelter")


def test_depth_may_come_scaled_and_nothing_lies_beyond_the_far_depth(dry):
    def thickness(augmenter, depth, **options):
        augmenter.apply(GREY, depth, PLAIN, rate_mm_h=50, **options)
        return -np.log(augmenter.read("haze")[..., 3]).mean()

    at_60_m = thickness(dry, FAR)
    assert thickness(dry, np.uint16(256 * FAR), depth_scale=256) == at_60_m
    changes = {"photo.lens_wet_s": 0, "photo.far_m": 60, "photo.sky": 0, "photo.highlights": 1}
    with ombro.Augmenter(changes=SMALL | changes | {"render.defocus": False}) as near:
        assert thickness(near, 5 * FAR) == pytest.approx(at_60_m, rel=0.01)
        # A clipped photo lights the rain as if it were `photo.highlights` times as bright.
        for augmenter in (near, dry):
            augmenter.apply(np.full(GREY.shape, 255, np.uint8), FAR, PLAIN, rate_mm_h=50)
        assert dry.read("haze")[..., 1].mean() / near.read("haze")[..., 1].mean() == pytest.approx(
            4, rel=0.05
        )


def test_the_lens_starts_afresh_at_each_wipe():
    changes = {"photo.lens_wet_s": 0.1, "photo.lens_wipe_s": 2, "photo.lens_wind_m_s": 8}
    with ombro.Augmenter(changes=SMALL | changes) as augmenter:

        def cover(time_s):
            augmenter.apply(GREY, FAR, PLAIN, rate_mm_h=100, time_s=time_s)
            return augmenter.read("glass")[..., 3].mean()

        assert cover(1.95) > 3 * cover(2.05)
