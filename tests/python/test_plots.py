"""What the figures hold."""

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from small_worlds import make

import ombro

pytestmark = pytest.mark.filterwarnings(
    "error", "ignore::ombro.OmbroWarning", "ignore::DeprecationWarning"
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Its particles have weights, and its trace is a sample."""
    path = tmp_path_factory.mktemp("trace") / "yard.vtkhdf"
    with make(changes={"domain.max_m": [3, 4, 3], "sim.max_particles": 40000}) as world:
        with world.record_trace(path, interval_s=0.02, fraction=0.5):
            world.run(0.1)
        assert world.measure("particles.rain_weight") > 1
        yield {"world": world, "trace": ombro.Trace(path)}


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.mark.parametrize("source", ["world", "trace"])
def test_sizes_lie_on_the_law(run, source, ax):
    assert ombro.plot.sizes(run[source], ax=ax) is ax
    diameter_mm, density = ax.lines[0].get_data()
    law = np.interp(diameter_mm, *ax.lines[1].get_data())
    errors = np.ptp(np.array(ax.collections[0].get_segments())[:, :, 1], axis=1) / 2
    assert (np.abs(density - law) < 4 * errors)[:10].all()
    assert errors[0] < 0.03 * density[0]
    # Marshall and Palmer's formula, which Ombro scales by a little to give the rate.
    assert law[:10] == pytest.approx(8000 * np.exp(-4.1 * 25**-0.21 * diameter_mm[:10]), rel=0.25)


def test_sizes_take_their_bins_and_label(run, ax):
    ombro.plot.sizes(run["world"], edges_m=[1e-3, 2e-3, 4e-3], label="yard", ax=ax)
    assert ax.lines[0].get_xdata() == pytest.approx([1.5, 3])
    assert "yard" in [text.get_text() for text in ax.get_legend().texts]


def test_a_trace_says_what_it_holds(run):
    trace = run["trace"]
    assert set(trace.tables) == {"drops", "impacts", "frames"}
    facts = trace.describe()
    assert (facts["frames"], facts["fraction"]) == (6, 0.5)


@pytest.mark.parametrize("source", ["world", "trace"])
def test_raindrops_lie_on_the_drag_law(run, source, ax):
    ombro.plot.speeds(run[source], max_points=500, ax=ax)
    diameter_mm, speed = ax.collections[0].get_offsets().data.T
    assert len(speed) == 500
    assert speed == pytest.approx(np.interp(diameter_mm, *ax.lines[0].get_data()), rel=0.01)
    assert [text.get_text() for text in ax.get_legend().texts] == ["rain", "splash", "beard drag"]


def test_droplets_start_where_their_parent_landed(run, ax):
    trace = run["trace"]
    impacts = trace.read_pandas("impacts", end_s=0.05).query(
        "outcome == 'splash' and parent_id == 0"
    )
    impact = impacts.loc[impacts["diameter_m"].idxmax()]
    ombro.plot.tracks(trace.follow(impact["id"]), plane="zy", ax=ax)
    (fall,), droplets = (each.get_segments() for each in ax.collections)
    place = [impact["position_z_m"], impact["position_y_m"]]
    assert fall[-1].tolist() == place
    assert [line[0].tolist() for line in droplets].count(place) > 1


def test_a_trace_gives_some_tracks_in_a_new_figure(run):
    matplotlib.use("Agg")
    ax = ombro.plot.tracks(run["trace"], count=20)
    assert sum(len(each.get_segments()) for each in ax.collections) == 20
    matplotlib.pyplot.close(ax.figure)


@pytest.mark.parametrize("changes", [{"rain.rate_mm_h": 0}, {"rain.distribution": "fixed"}])
def test_other_rain_is_drawn_without_complaint(changes):
    world, axes = make(changes=changes), Figure().subplots(3)
    ombro.plot.sizes(world, ax=axes[0])
    ombro.plot.sizes(world, kind="splash", ax=axes[1])
    ombro.plot.speeds(world, ax=axes[2])
    axes[0].figure.draw_without_rendering()
    assert len(axes[0].lines[0].get_xdata()) == (world["rain.rate_mm_h"] > 0)


def test_misuse_is_refused(run, ax):
    for call, message in [
        (lambda: ombro.plot.sizes("yard.vtkhdf", ax=ax), "a World or a Trace"),
        (lambda: ombro.plot.speeds(run["world"], frame=0, ax=ax), "leave out frame"),
        (lambda: ombro.plot.tracks(run["trace"].read(columns=["id"]), ax=ax), "time_s, id"),
    ]:
        with pytest.raises(ombro.InputError, match=message):
            call()
