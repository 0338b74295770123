"""Lenses and views."""

from __future__ import annotations

import dataclasses
from ctypes import c_void_p
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, _arguments, _parameters
from ._arguments import Doubles, PathLike, Vector, number, vector, whole
from ._errors import InputError
from ._library import c, read_texts

Size = tuple[int, int]

DEFAULT_SIZE = (1920, 1080)

_MODELS = {"brown": _abi.LENS_BROWN, "fisheye": _abi.LENS_FISHEYE}
_NUMBERS = ("fov_y_deg", "exposure_s", "lag_s", "aperture_m", "focus_m")
_VECTORS = ("position_m", "look_at_m", "up", "velocity_m_s", "spin_rad_s")


def width_and_height(size: Size) -> Size:
    if np.shape(size) != (2,):
        raise InputError(f"size is {size!r:.80}; give (width, height) in pixels")
    return whole("the width", size[0]), whole("the height", size[1])


@dataclasses.dataclass(frozen=True, kw_only=True)
class Lens:
    """A calibration, as OpenCV has it: the middle of the top left pixel is (0, 0)."""

    focal_px: tuple[float, float]
    center_px: tuple[float, float]
    distortion: tuple[float, ...] = ()
    """k1, k2, p1, p2, k3, k4, k5 and k6, or the first of them; for a fisheye k1 to k4."""
    model: Literal["brown", "fisheye"] = "brown"
    size: Size | None = None
    """The width and height for which it holds. It is scaled to another size of that shape."""
    offset_m: tuple[float, float, float] = (0, 0, 0)
    """Where a projection matrix puts the camera in its rig: to the right, down and forward. An
    `Augmenter` moves the pose by it; a `View` has its own position."""

    @staticmethod
    def load(path: PathLike, entry: str | None = None) -> Lens:
        """From a file of OpenCV's, ROS's, KITTI's or Kalibr's; `entry` is such as "P3"."""
        lens, name = _abi.Lens(), None if entry is None else _arguments.text("entry", entry)
        offset = _abi.VECTOR()
        c.lens_load(_arguments.path(path), name, lens, offset)
        return dataclasses.replace(_lens_from_c(lens), offset_m=(offset[0], offset[1], offset[2]))

    @staticmethod
    def from_matrix(matrix: ArrayLike, distortion: ArrayLike = ()) -> Lens:
        """From a 3 x 3 camera matrix, and coefficients of OpenCV's usual model."""
        rows = _arguments.doubles("the camera matrix", matrix)
        if rows.shape != (3, 3) or not np.allclose(rows.flat[[1, 3, 6, 7, 8]], [0, 0, 0, 0, 1]):
            raise InputError("the camera matrix must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
        fx, fy, cx, cy = map(float, rows.flat[[0, 4, 2, 5]])
        coefficients = tuple(map(float, _arguments.doubles("distortion", distortion).flat))
        return Lens(focal_px=(fx, fy), center_px=(cx, cy), distortion=coefficients)

    @property
    def matrix(self) -> Doubles:
        """The 3 x 3 camera matrix."""
        (fx, fy), (cx, cy) = self.focal_px, self.center_px
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], np.float64)


def _lens_from_c(lens: _abi.Lens) -> Lens:
    is_fisheye = lens.model == _abi.LENS_FISHEYE
    return Lens(
        focal_px=(lens.focal_px[0], lens.focal_px[1]),
        center_px=(lens.center_px[0], lens.center_px[1]),
        distortion=tuple(lens.distortion[: 4 if is_fisheye else 8]),
        model="fisheye" if is_fisheye else "brown",
        size=(lens.width, lens.height) if lens.width else None,
    )


def lens_to_c(lens: Lens | None) -> _abi.Lens:
    if lens is None:
        return _abi.Lens()
    if not isinstance(lens, Lens):
        raise InputError(f"the lens is {lens!r:.80}; give a Lens, as from Lens.load")
    distortion = _arguments.doubles("distortion", lens.distortion).ravel()
    focal_px = _arguments.doubles("focal_px", lens.focal_px, (2,))
    if len(distortion) > 14 or not focal_px.all():
        raise InputError("a lens has focal lengths above 0, and at most 14 coefficients")
    width, height = (0, 0) if lens.size is None else width_and_height(lens.size)
    return _abi.Lens(
        width=width,
        height=height,
        model=_MODELS[_arguments.choice("the lens's model", lens.model, _MODELS)],
        focal_px=tuple(focal_px),
        center_px=tuple(_arguments.doubles("center_px", lens.center_px, (2,))),
        distortion=tuple(distortion),
    )


@dataclasses.dataclass(frozen=True, kw_only=True)
class View:
    """A camera with a thin lens, as it is when the exposure ends.

    `World.view` gives a scene's camera as one, and `dataclasses.replace` changes it.
    """

    position_m: Vector
    look_at_m: Vector
    fov_y_deg: float = 50
    exposure_s: float = 0.016
    lag_s: float = 0
    """How long before the world's time the exposure ends: 0 to sim.dt_s."""
    aperture_m: float = 0
    """The lens's diameter, which is focal length over f-number; 0 for a pinhole."""
    focus_m: float = 0
    """The depth that is sharp; 0 for that of look_at_m."""
    camera: str | None = None
    """The scene's camera whose cover glass is fixed to this view."""
    continued: bool = False
    """Builds on the renderer's last picture, as a viewer does, which is several times faster."""
    up: Vector = (0, 0, 0)
    """A direction that is upright in the picture; zeros for the world's y."""
    velocity_m_s: Vector = (0, 0, 0)
    spin_rad_s: Vector = (0, 0, 0)
    """Its motion during the exposure, along and about the world's axes, which streaks show."""
    lens: Lens | None = None
    """Takes the place of fov_y_deg."""
    size: Size | None = None
    """That of its pictures, unless one is asked for; without it the lens's, or 1920 x 1080."""

    def _to_c(self, size: Size | None) -> _abi.View:
        lens = lens_to_c(self.lens)
        usual = self.size or ((lens.width, lens.height) if lens.width else DEFAULT_SIZE)
        width, height = width_and_height(usual if size is None else size)
        return _abi.View(
            flags=_abi.VIEW_CONTINUED * bool(self.continued),
            width=width,
            height=height,
            lens=lens,
            **{name: vector(name, getattr(self, name)) for name in _VECTORS},
            **{name: number(name, getattr(self, name)) for name in _NUMBERS},
        )

    def lens_at(self, size: Size | None = None) -> Lens:
        """The lens of a picture of that size, also where the view has only fov_y_deg."""
        lens = _abi.Lens()
        c.view_geometry(self._to_c(size), lens, None)
        return _lens_from_c(lens)

    @property
    def pose(self) -> Doubles:
        """The 4 x 4 matrix from the camera (x right, y down, z forward) to the world."""
        matrix = np.eye(4)
        c.view_geometry(self._to_c(None), None, _arguments.pointer(matrix))
        return matrix


def _from_camera(world: c_void_p, camera: str | None, time_s: float | None = None) -> _abi.View:
    view, name = _abi.View(), None if camera is None else _arguments.text("camera", camera)
    c.view_at(
        world, name, c.world_time_s(world) if time_s is None else number("time_s", time_s), view
    )
    return view


def view_of(world: c_void_p, camera: str | None, time_s: float | None = None) -> View:
    view, scene = _from_camera(world, camera, time_s), c.world_scene(world)
    name = read_texts(c.scene_item_name, scene, b"cameras")[view.camera - 1]
    has_size = _parameters.get(scene, f"cameras.{name}.size_px") is not None
    return View(
        camera=name,
        lens=_lens_from_c(view.lens) if view.lens.width else None,
        size=(view.width, view.height) if has_size else None,
        **{name: tuple(getattr(view, name)) for name in _VECTORS},  # type: ignore[arg-type]
        **{name: getattr(view, name) for name in _NUMBERS},
    )


def view_to_c(world: c_void_p, camera: View | str | None, size: Size | None) -> _abi.View:
    chosen = camera if isinstance(camera, View) else view_of(world, camera)
    view = chosen._to_c(size)
    view.camera = 0 if chosen.camera is None else _from_camera(world, chosen.camera).camera
    return view
