"""Figures of a world or a trace. Each draws into `ax`, or a new figure, and gives the Axes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments
from ._errors import InputError, require
from ._lineage import Lineage
from ._scene import Scene
from ._table import Table
from ._trace import Trace
from ._world import World

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

__all__ = ["sizes", "speeds", "tracks"]

_COLORS = {"rain": "C0", "splash": "C1", "drip": "C2"}


def _axes(ax: Axes | None) -> Axes:
    require("matplotlib", "plot")
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def _scene(source: World | Trace, frame: int | None) -> Scene:
    if isinstance(source, Trace):
        return source.scene(-1 if frame is None else frame)
    if not isinstance(source, World):
        raise InputError(f"the source is {source!r:.80}; give a World or a Trace")
    if frame is not None:
        raise InputError("a world is drawn as it stands; leave out frame, or give a Trace")
    return source.scene


def _drops(source: World | Trace, frame: int | None, columns: list[str]) -> Table:
    if isinstance(source, World):
        return source.read(columns=columns)
    return source.read(frame=-1 if frame is None else frame, columns=columns)


def _traced_volume_m3(scene: Scene) -> float:
    low = np.maximum(scene["domain.min_m"], scene["trace.min_m"] or -np.inf)
    high = np.minimum(scene["domain.max_m"], scene["trace.max_m"] or np.inf)
    return float(np.prod(high - low))


def _usual_edges_m(scene: Scene, kind: str) -> ArrayLike:
    if kind != "rain":
        return np.geomspace(2e-5, 8e-3, 40)
    if scene["rain.distribution"] == "fixed":
        return np.linspace(1e-3, 41e-3, 21) * float(scene["rain.diameter_mm"]) / 20
    return 1e-3 * np.linspace(
        float(scene["rain.min_diameter_mm"]), scene["rain.max_diameter_mm"], 29
    )


def sizes(
    source: World | Trace,
    *,
    frame: int | None = None,
    kind: Literal["rain", "splash", "drip"] = "rain",
    edges_m: ArrayLike | None = None,
    volume_m3: float | None = None,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Real drops per m³ and mm of diameter, with their sampling error; for rain, against its law.

    Args:
        frame: Of a trace; by default its last.
        edges_m: Of up to 128 bins.
        volume_m3: Over which the drops are spread. By default it is the part of a world's domain
            that rain reaches; for a trace it is all of the traced box, sheltered or not.
        label: For the legend, in place of the kind.
    """
    scene, ax = _scene(source, frame), _axes(ax)
    _arguments.choice("kind", kind, _COLORS)
    edges = _arguments.edges(_usual_edges_m(scene, kind) if edges_m is None else edges_m)
    theory = scene.spectrum(edges)
    if isinstance(source, World):
        counts = source.count_sizes(edges, kind=kind)
        drops, particles, volume = counts.drops, counts.particles, source.rain_volume_m3()
    else:
        table = _drops(source, frame, ["diameter", "weight", "kind"])
        table = table[table["kind"] == table.codes["kind"].index(kind)]
        drops = np.histogram(table["diameter"], edges, weights=table["weight"].astype(float))[0]
        particles, volume = np.histogram(table["diameter"], edges)[0], _traced_volume_m3(scene)
    volume = volume if volume_m3 is None else _arguments.number("volume_m3", volume_m3)
    if not volume > 0:
        raise InputError(f"the drops are spread over {volume:g} m3; give a volume_m3 above 0")

    middles_mm, widths_mm, seen = (
        500 * (edges[1:] + edges[:-1]),
        1e3 * np.diff(edges),
        particles > 0,
    )
    density = (drops / volume / widths_mm)[seen]
    # The root of a Poisson count varies by a half, which keeps a lone particle's bar above zero.
    spread = 0.5 / np.sqrt(particles[seen])
    errors = density * np.array([1 - (1 - spread) ** 2, (1 + spread) ** 2 - 1])
    ax.errorbar(middles_mm[seen], density, errors, fmt="o", markersize=4, label=label or kind)
    if kind == "rain" and theory.any():
        law = f"{scene['rain.distribution']}, {scene['rain.rate_mm_h']:g} mm/h"
        style = "_" if np.count_nonzero(theory) == 1 else "-"
        ax.plot(
            middles_mm[theory > 0],
            (theory / widths_mm)[theory > 0],
            style,
            color="black",
            linewidth=1,
            markersize=20,
            label=law,
        )
    if kind != "rain" and edges_m is None:
        ax.set_xscale("log")
    if seen.any() or (kind == "rain" and theory.any()):
        ax.set_yscale("log")
    ax.set(xlabel="Diameter (mm)", ylabel="Drops (m⁻³ mm⁻¹)")
    ax.legend()
    return ax


def speeds(
    source: World | Trace,
    *,
    frame: int | None = None,
    kind: Literal["rain", "splash", "drip"] | None = None,
    max_points: int = 5000,
    ax: Axes | None = None,
) -> Axes:
    """Downward speed against diameter, and the terminal speed by the scene's drag law.

    Args:
        frame: Of a trace; by default its last.
        kind: By default all three.
        max_points: Of each kind, as a random sample of its particles.
    """
    scene, ax = _scene(source, frame), _axes(ax)
    kinds = list(_COLORS) if kind is None else [_arguments.choice("kind", kind, _COLORS)]
    limit = _arguments.whole("max_points", max_points, 1)
    table, largest_m = _drops(source, frame, ["diameter", "velocity", "kind"]), 1e-3
    for name in kinds:
        rows = np.flatnonzero(table["kind"] == table.codes["kind"].index(name))
        if len(rows) > limit:
            rows = np.random.default_rng(0).choice(rows, limit, replace=False)
        if len(rows):
            diameter_m, speed = table["diameter"][rows], -table["velocity"][rows, 1]
            largest_m = max(largest_m, diameter_m.max())
            style: dict[str, Any] = {"color": _COLORS[name], "alpha": 0.5, "linewidths": 0}
            ax.scatter(1e3 * diameter_m, speed, 16 if name == "rain" else 6, label=name, **style)
    if scene["drag.model"] != "none":
        diameter_m = np.geomspace(2e-5, min(1.1 * float(largest_m), 8e-3), 200)
        speed = scene.fall_speeds(diameter_m) - scene["wind.velocity_m_s"][1]
        ax.plot(1e3 * diameter_m, speed, "k", linewidth=1, label=f"{scene['drag.model']} drag")
    ax.set(xlabel="Diameter (mm)", ylabel="Downward speed (m/s)")
    ax.legend(loc="lower right")
    return ax


def _sample(trace: Trace, count: int) -> pd.DataFrame:
    """Drops of the middle frame. These bits of an id are a hash, so the least are a fair sample."""
    ids = trace.read(frame=len(trace) // 2, columns=["id"])["id"]
    return trace.read_pandas(ids=ids[np.argsort((ids >> 24) & 0xFFFFFFFF)[:count]])


def _points(lineage: Lineage, names: list[str]) -> pd.DataFrame:
    """With the impacts, and with each droplet's start at the impact that threw it."""
    import pandas as pd

    tracks, impacts = lineage.tracks, lineage.impacts
    columns = ["id", "time_s", *names]
    parents = pd.concat(
        [tracks[["id", "parent_id"]], impacts[["id", "parent_id"]]]
    ).drop_duplicates()
    throws = impacts[columns].drop_duplicates("id", keep="last").rename(columns={"id": "parent_id"})
    starts = parents.merge(throws, on="parent_id")
    return pd.concat([starts[columns], tracks[columns], impacts[columns]])


def tracks(
    source: Lineage | Trace | pd.DataFrame,
    *,
    plane: Literal["xy", "zy", "xz"] = "xy",
    count: int = 100,
    ax: Axes | None = None,
) -> Axes:
    """Paths of drops, as straight lines from frame to frame.

    Args:
        source: What `Trace.follow` gives; rows of `Trace.read_pandas` with time, id and position;
            or a trace, of which it draws `count` drops.
        plane: The axes across and up the figure.
    """
    ax = _axes(ax)
    require("pandas", "plot")
    import pandas as pd
    from matplotlib.collections import LineCollection

    names = [f"position_{axis}_m" for axis in _arguments.choice("plane", plane, ("xy", "zy", "xz"))]
    if isinstance(source, Lineage):
        points = _points(source, names)
    else:
        points = (
            _sample(source, _arguments.whole("count", count))
            if isinstance(source, Trace)
            else source
        )
    if not isinstance(points, pd.DataFrame) or not {"time_s", "id", *names} <= set(points):
        raise InputError(
            f"tracks need a Lineage, a Trace, or a frame with time_s, id, {' and '.join(names)}"
        )

    points = points.sort_values(["id", "time_s"], kind="stable")
    ids, firsts = np.unique(points["id"], return_index=True)
    lines: list[NDArray[Any]] = np.split(points[names].to_numpy(float), firsts[1:])
    for code, (name, color) in enumerate((_COLORS | {"glass": "C3"}).items()):
        if own := [lines[i] for i in np.flatnonzero(ids >> 61 == code)]:
            ax.add_collection(LineCollection(own, colors=color, linewidths=1, label=name))
            if alone := [line[0] for line in own if len(line) == 1]:
                ax.plot(*np.transpose(alone), ".", color=color, markersize=2)
    if isinstance(source, Lineage) and len(source.impacts):
        ax.plot(*source.impacts[names].to_numpy().T, "k.", markersize=4, label="impacts")
    ax.autoscale_view()
    ax.set_aspect("equal", adjustable="datalim")
    ax.set(xlabel=f"{plane[0]} (m)", ylabel=f"{plane[1]} (m)")
    if len(ids):
        ax.legend()
    return ax
