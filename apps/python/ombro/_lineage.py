"""One drop of a trace, and all the splash that came of it."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._arguments import Doubles
from ._errors import NotFoundError, require
from ._table import Table
from ._trace_tables import Rows, naming_drops

if TYPE_CHECKING:
    import pandas as pd

# A droplet's id has these bits of its parent's (docs/traces.md).
_FAMILY = (1 << 24) - 1


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False)
class Lineage:
    """What `Trace.follow` finds. All are in order of time, and the first two have a `parent_id`."""

    id: int
    tracks: pd.DataFrame
    """The rows of "drops" for the drop and its droplets. Short-lived ones may be in no frame."""
    impacts: pd.DataFrame
    """Their rows of "impacts". A droplet that left the domain, or still flies, has none."""
    collisions: pd.DataFrame | None = None
    """Their rows of "collisions", if the trace has that table. One that is swallowed ends there."""

    @property
    def droplet_ids(self) -> NDArray[np.int64]:
        """Of all that came of the drop, in any generation."""
        ids = np.union1d(self.tracks["id"], self.impacts["id"])
        return np.asarray(ids[ids != self.id], np.int64)

    def __repr__(self) -> str:
        counts = f"{len(self.droplet_ids)} droplets, {len(self.impacts)} impacts"
        return f"<ombro.Lineage of {self.id}: {counts}, {len(self.tracks)} points>"


def _parents(drops: Table, impacts: Table, times_s: Doubles) -> dict[int, int]:
    """A droplet names its parent only on landing. Until then its parent is taken to be the nearest
    of its family that splashed or rebounded just before the first frame that has it."""
    parents = dict(zip(impacts["id"].tolist(), impacts["parent_id"].tolist(), strict=True))
    throwing = [impacts.codes["outcome"].index(name) for name in ("splash", "rebound")]
    throwers = impacts[np.isin(impacts["outcome"], throwing)]
    firsts: Table = drops[np.asarray(np.unique(drops["id"], return_index=True)[1])]
    droplets = firsts[firsts["kind"] == firsts.codes["kind"].index("splash")]
    for id, time_s, position in zip(
        droplets["id"].tolist(), droplets["time"], droplets["position"], strict=True
    ):
        frame = np.searchsorted(times_s, time_s)
        if id in parents or frame == 0:
            continue
        recent = throwers[(throwers["time"] >= times_s[frame - 1]) & (throwers["time"] <= time_s)]
        if len(recent):
            distances = np.linalg.norm(recent["position"] - position, axis=1)
            parents[id] = int(recent["id"][distances.argmin()])
    return parents


def _collisions(
    ids: set[int], select: Callable[[str, Rows], Table], tables: tuple[str, ...]
) -> Table | None:
    rows: Rows = {naming_drops("collisions"): lambda each: np.isin(each, list(ids))}
    return select("collisions", rows) if "collisions" in tables else None


def follow(
    id: int, select: Callable[[str, Rows], Table], times_s: Doubles, tables: tuple[str, ...]
) -> Lineage:
    require("pandas", "pandas")
    if "impacts" not in tables:
        raise NotFoundError(
            "this trace has no impacts, so splash cannot be followed; read(ids=[...]) gives a "
            "drop's own track, and a replay with trace.impacts records them"
        )
    family: Rows = {"id": lambda ids: ids & _FAMILY == id & _FAMILY}
    drops, impacts = select("drops", family), select("impacts", family)
    if id not in drops["id"] and id not in impacts["id"] and not _collisions({id}, select, tables):
        raise NotFoundError(
            f"no airborne drop of this trace has the id {id}; take one from its drops or impacts"
        )
    parents, members = _parents(drops, impacts, times_s), {id}
    while children := {child for child, parent in parents.items() if parent in members} - members:
        members |= children
    drops, impacts = (table[np.isin(table["id"], list(members))] for table in (drops, impacts))
    tracks = drops.to_pandas()
    parent_ids = [parents.get(each, 0) for each in drops["id"].tolist()]
    tracks.insert(list(tracks).index("id") + 1, "parent_id", parent_ids)
    collisions = _collisions(members, select, tables)
    return Lineage(
        id=id,
        tracks=tracks.astype({"parent_id": np.int64}),
        impacts=impacts.to_pandas(),
        collisions=None if collisions is None else collisions.to_pandas(),
    )
