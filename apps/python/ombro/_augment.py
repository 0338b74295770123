"""Rain over photos."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from ctypes import c_void_p
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _arguments
from ._arguments import PathLike, number, vector
from ._cameras import Lens, lens_to_c
from ._errors import InputError
from ._handle import Handle, check_driver, claim_driver
from ._library import c, read_json
from ._render import Noting
from ._running import world_options
from ._scene import Scene

T = TypeVar("T")

_SAMPLE_TYPES = {
    "uint8": _abi.SAMPLE_UINT8,
    "uint16": _abi.SAMPLE_UINT16,
    "float32": _abi.SAMPLE_FLOAT32,
}
_UP_AXES = {"y": _abi.UP_Y, "z": _abi.UP_Z, "-y": _abi.UP_MINUS_Y}
_LAYERS = {
    "haze": ("float32", (4,)),
    "rain": ("float32", (4,)),
    "glass": ("float32", (4,)),
    "glass_drop": ("uint32", ()),
    "depth": ("float32", ()),
}


def _pixels(image: ArrayLike) -> NDArray[Any]:
    array = np.asarray(image)
    kind = "float32" if array.dtype.kind == "f" else array.dtype.name
    if kind not in _SAMPLE_TYPES:
        raise InputError(f"the image is of {array.dtype}; give uint8, uint16 or floats")
    if array.ndim not in (2, 3) or (array.ndim == 3 and not 1 <= array.shape[2] <= 4):
        raise InputError(
            f"the image has the shape {array.shape}; give (height, width), or (height, width, n) "
            "with 1 to 4 channels last"
        )
    return np.ascontiguousarray(array, kind)


def _depths(depth: ArrayLike, scale: float | None, shape: tuple[int, ...]) -> NDArray[np.float32]:
    array = np.asarray(depth)
    if array.dtype.kind not in "fiu" or (array.dtype.kind != "f" and scale is None):
        raise InputError(
            f"the depth is of {array.dtype}; give metres as floats, or integers with depth_scale, "
            "their number a metre"
        )
    if array.shape not in (shape, (*shape, 1)):
        raise InputError(
            f"the depth has the shape {array.shape}, but the image has {shape}; give a depth for "
            "each of its pixels"
        )
    if scale is not None and not number("depth_scale", scale) > 0:
        raise InputError(f"depth_scale is {scale}; give a number above 0")
    return np.ascontiguousarray(array if scale is None else array / float(scale), np.float32)


def _pose_rows(pose: ArrayLike) -> tuple[float, ...]:
    rows = _arguments.doubles("pose", pose)
    if rows.shape == (4, 4) and np.allclose(rows[3], [0, 0, 0, 1]):
        rows = rows[:3]
    if rows.shape != (3, 4) or not rows.any():
        raise InputError("pose must be a matrix from the camera to the world, as (4, 4) or (3, 4)")
    return tuple(rows.flat)


class Augmenter(Noting):
    """Puts rain, its haze and drops on the lens over photos, as `ombro augment` does.

    >>> augmenter = Augmenter(changes={"wind.velocity_m_s": (2, 0, 0)})
    >>> rainy = augmenter.apply(image, depth_m, Lens.load("camera.yaml"), rate_mm_h=50, seed=7)

    Making one takes a while, so keep it. Any thread may use it, and calls take turns.

    Args:
        source: What `Scene` takes, if that is based on the built-in scene "photo".
        changes: As `Scene.update` takes them, such as {"photo.holes": "far"}.
        backend, device, threads: As for a `World`.
    """

    def __init__(
        self,
        source: Scene | PathLike | Mapping[str, Any] = "photo",
        changes: Mapping[str, Any] | None = None,
        *,
        backend: Literal["auto", "cuda", "cpu"] = "auto",
        device: int = 0,
        threads: int = 0,
    ) -> None:
        options = world_options(backend, device, threads)
        check_driver("OpenGL")
        scene = Scene(source, changes)
        self._shape: tuple[int, ...] = (0, 0)
        self._handle = Handle("augmenter", c.augmenter_destroy)
        self._handle.open(lambda new: c.augmenter_create(scene._pointer, options, None, new))
        self._handle.close_with(self)
        claim_driver("OpenGL")
        if self.report()["interop"]:
            claim_driver("CUDA")

    def _call(self, work: Callable[[c_void_p], T]) -> T:
        return self._noting(work, c.augmenter_note)

    def apply(
        self,
        image: ArrayLike,
        depth: ArrayLike,
        lens: Lens | None = None,
        *,
        depth_scale: float | None = None,
        rate_mm_h: float | None = None,
        seed: int | None = None,
        exposure_s: float | None = None,
        time_s: float = 0,
        camera: int = 0,
        pose: ArrayLike | None = None,
        up_axis: Literal["y", "z", "-y"] = "y",
        velocity_m_s: ArrayLike = (0, 0, 0),
        spin_rad_s: ArrayLike = (0, 0, 0),
    ) -> NDArray[Any]:
        """Gives the photo with rain, as a new array of its shape and type.

        Args:
            image: Grey, RGB, or either with alpha. Integers are sRGB; floats are linear light with
                1 for white, and come back as float32.
            depth: Metres along the optical axis. What is not above 0 is a hole.
            lens: The camera's calibration; by default that of the scene's camera.
            depth_scale: What stands for a metre in `depth`, such as 256 for KITTI.
            rate_mm_h, seed, exposure_s: By default the scene's.
            time_s: Photos with one seed show one shower, each at its time and from its pose.
            camera: Each has its own drops on the lens. Those numbered 0 are told apart by `lens`.
            pose: The matrix from the camera (x right, y down, z forward) to the world. By default
                the camera is level.
            up_axis: The axis of that world that points up.
            velocity_m_s, spin_rad_s: The camera's motion, along and about that world's axes.
        """
        pixels = _pixels(image)
        depths = _depths(depth, depth_scale, pixels.shape[:2])
        members: dict[str, Any] = {
            "width": pixels.shape[1],
            "height": pixels.shape[0],
            "channels": pixels.shape[2] if pixels.ndim == 3 else 1,
            "sample_type": _SAMPLE_TYPES[pixels.dtype.name],
            "up_axis": _UP_AXES[_arguments.choice("up_axis", up_axis, _UP_AXES)],
            "pixels": pixels.ctypes.data,
            "depth_m": _arguments.pointer(depths),
            "lens": lens_to_c(lens),
            "world_from_camera": () if pose is None else _pose_rows(pose),
            "offset_m": vector("offset_m", lens.offset_m) if lens else (),
            "camera": _arguments.whole("camera", camera, 0, 2**32 - 1),
            "velocity_m_s": vector("velocity_m_s", velocity_m_s),
            "spin_rad_s": vector("spin_rad_s", spin_rad_s),
            "time_s": number("time_s", time_s),
        }
        for name, value in {"rate_mm_h": rate_mm_h, "exposure_s": exposure_s}.items():
            if value is not None:
                members[name] = number(name, value)
        if seed is not None:
            members["seed"] = _arguments.whole("seed", seed, 0, 2**53 - 1)

        def work(augmenter: c_void_p) -> NDArray[Any]:
            photo, result = _abi.Photo(), np.empty_like(pixels)
            c.augmenter_defaults(augmenter, photo)
            for name, member in members.items():
                setattr(photo, name, member)
            c.augmenter_apply(augmenter, photo, result.ctypes.data, result.nbytes)
            self._shape = pixels.shape[:2]
            return result

        return self._call(work)

    def read(self, layer: str) -> NDArray[Any]:
        """One layer of the last photo, in linear light with 1 for white.

        "haze" is the light that it adds and its transmittance, as (height, width, 4). "rain" and
        "glass" are the light and the opacity of the drops in the air and on the lens. "glass_drop"
        has the ids of the latter, and "depth" is the photo's with its holes closed.
        """
        kind, rest = _LAYERS[_arguments.choice("layer", layer, _LAYERS)]

        def work(augmenter: c_void_p) -> NDArray[Any]:
            values = np.empty(self._shape + rest, kind)
            c.augmenter_read(augmenter, layer.encode(), values.ctypes.data, values.nbytes)
            return values

        return self._call(work)

    def report(self) -> dict[str, Any]:
        """As `Renderer.report`, for the last photo."""
        return self._call(lambda augmenter: dict(read_json(c.augmenter_report, augmenter)))
