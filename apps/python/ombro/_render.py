"""Pictures."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable
from ctypes import c_size_t, c_void_p
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _arguments
from ._arguments import PathLike, number, whole
from ._cameras import Size, View, view_to_c, width_and_height
from ._errors import InputError, warn
from ._handle import Closable, Handle, check_driver, claim_driver
from ._library import c, read_json, read_texts
from ._running import Running
from ._table import Column, Table

T = TypeVar("T")

# A layer's type, its numbers to a pixel, and whether it needs the picture to be taken apart.
LAYERS = {
    "color": ("uint8", 4, False),
    "luminance": ("float32", 3, False),
    "depth": ("float32", 1, False),
    "rain_opacity": ("float32", 1, False),
    "glass_water": ("float32", 1, False),
    "wetness": ("float32", 3, False),
    "water_depth": ("float32", 1, False),
    "ripple_height": ("float32", 1, False),
    "ripple_slope": ("float32", 2, False),
    "ripple_variance": ("float32", 1, False),
    "object": ("int32", 1, False),
    "glass_drop": ("uint32", 1, False),
    "no_streaks": ("float32", 3, True),
    "no_streaks_color": ("uint8", 4, True),
    "haze": ("float32", 4, True),
    "rain": ("float32", 4, True),
    "glass_cover": ("float32", 1, True),
}

_DROP_COLUMNS = (
    Column("id", "int64"),
    Column("position", "float64", 3, "m"),
    Column("velocity", "float32", 3, "m/s"),
    Column("diameter", "float32", 1, "m"),
    Column("weight", "float32"),
    Column("start", "float32", 2, "px"),
    Column("end", "float32", 2, "px"),
    Column("depth", "float32", 1, "m"),
    Column("radius", "float32", 1, "px"),
    Column("opacity", "float32"),
    Column("visible", "float32"),
)

_COLORS = {"auto": 0, "linear": _abi.OVERLAY_LINEAR, "srgb": _abi.OVERLAY_SRGB}


def _destroy(thread: threading.Thread | None, renderer: c_void_p) -> None:
    # Away from the caller's context it would delete another's objects; a leak is the lesser harm.
    if thread in (None, threading.current_thread()):
        c.renderer_destroy(renderer)


class Noting(Closable):
    _notes: tuple[str, ...] = ()

    def _noting(self, work: Callable[[c_void_p], T], read_note: Any, *, here: bool = False) -> T:
        def noted(handle: c_void_p) -> tuple[T, tuple[str, ...]]:
            result = work(handle)
            notes = read_texts(read_note, handle, first=len(self._notes))
            self._notes += notes
            return result, notes

        result, notes = self._handle.call(noted, here=here)
        warn(notes)
        return result

    @property
    def notes(self) -> tuple[str, ...]:
        """All that it has had to say. Each was also issued as an `OmbroWarning`."""
        return self._notes


class Renderer(Noting):
    """Draws one world. `World.render` is shorter where one layer as an array is all that is wanted.

    It needs no display, may be used from any thread, and is closed with its world.

    Args:
        interop: False copies drops through the host even where CUDA can share them with OpenGL.
        debug: Issues OpenGL's own messages as warnings.
        current_context: Draws in the OpenGL context that is current on this thread, and not in one
            of its own. It must be current in every call. Close the renderer before the world.
    """

    def __init__(
        self,
        world: Running,
        *,
        interop: bool = True,
        debug: bool = False,
        current_context: bool = False,
    ) -> None:
        check_driver("OpenGL")
        options = _abi.RendererOptions(
            flags=_abi.RENDER_NO_INTEROP * (not interop)
            | _abi.RENDER_DEBUG * bool(debug)
            | _abi.RENDER_CURRENT_CONTEXT * bool(current_context)
        )
        self._kept_alive: Running | None = world
        self._source = world._handle.pointer
        self._thread = threading.current_thread() if current_context else None
        self._size = (0, 0)
        destroy = functools.partial(_destroy, self._thread)
        self._handle = Handle("renderer", destroy, world._handle)
        self._handle.open(
            lambda new: c.renderer_create(self._source, options, new), here=current_context
        )
        self._handle.close_with(self)
        claim_driver("OpenGL")
        self._call(lambda _: None)  # for the notes

    def _is_here(self) -> bool:
        if self._thread not in (None, threading.current_thread()):
            raise InputError(
                "this renderer draws in the context of the thread that made it; use that"
            )
        return self._thread is not None

    def _call(self, work: Callable[[c_void_p], T]) -> T:
        return self._noting(work, c.renderer_note, here=self._is_here())

    def close(self) -> None:
        """Frees its graphics memory now. Closing again does nothing."""
        self._handle.close(here=self._is_here())

    def _draw(
        self, renderer: c_void_p, camera: View | str | None, size: Size | None, flags: int
    ) -> None:
        view = view_to_c(self._source, camera, size)
        view.flags |= flags
        c.renderer_draw(renderer, view)
        self._size = view.width, view.height

    def _read(self, renderer: c_void_p, layer: str) -> NDArray[Any]:
        kind, count, _ = LAYERS[_arguments.choice("layer", layer, LAYERS)]
        pixels = np.empty((*self._size[::-1], count), kind)
        c.renderer_read(renderer, layer.encode(), pixels.ctypes.data, pixels.nbytes)
        if kind == "uint8":
            return np.ascontiguousarray(pixels[..., :3])
        return pixels[..., 0] if count == 1 else pixels

    def draw(
        self,
        camera: View | str | None = None,
        *,
        size: Size | None = None,
        layers: bool = False,
        drops: bool = False,
    ) -> None:
        """Draws the world as it stands. It returns once the work is queued.

        Args:
            camera: A `View`, the name of one of the scene's cameras, or None for its first.
            size: Width and height in pixels; by default the camera's own, or 1920 x 1080.
            layers: Also takes the picture apart, into what the rain adds and what is left.
            drops: Keeps the drops' ids, for `read_drops`.
        """
        flags = _abi.VIEW_LAYERS * bool(layers) | _abi.VIEW_DROPS * bool(drops)
        self._call(lambda renderer: self._draw(renderer, camera, size, flags))

    def read(self, layer: str = "color") -> NDArray[Any]:
        """One layer of the last picture, as (height, width) or (height, width, n), top row first.

        "color" is red, green and blue as sRGB bytes, and "object" and "glass_drop" are ids. These
        are float32: "luminance" in cd/m², "depth" in m along the optical axis, "rain_opacity",
        "glass_water", "wetness", "water_depth", "ripple_height", "ripple_slope" and
        "ripple_variance". With `layers` there are also "no_streaks", "no_streaks_color",
        "glass_cover", and "haze" and "rain", whose fourth numbers are transmittance and opacity.
        """
        return self._call(lambda renderer: self._read(renderer, layer))

    def read_flow(self, next_view: View | str | None) -> NDArray[np.float32]:
        """The scenery's flow from the last picture to one from that pose, as (height, width, 2)."""

        def work(renderer: c_void_p) -> NDArray[np.float32]:
            flow = np.empty((*self._size[::-1], 2), np.float32)
            view = view_to_c(self._source, next_view, None)
            c.renderer_read_flow(renderer, view, _arguments.pointer(flow), flow.nbytes)
            return flow

        return self._call(work)

    def read_drops(self) -> Table:
        """The drops that the last picture shows. "start" and "end" are their streaks' pixels."""

        def work(renderer: c_void_p) -> Table:
            count = c_size_t()
            c.renderer_read_drops(renderer, b"id", None, 0, count)
            columns = [(column, column.empty(count.value)) for column in _DROP_COLUMNS]
            for column, values in columns:
                name = column.name.encode()
                c.renderer_read_drops(renderer, name, values.ctypes.data, values.nbytes, count)
            return Table("visible drops", columns)

        return self._call(work)

    def render(
        self, camera: View | str | None = None, *, size: Size | None = None, layer: str = "color"
    ) -> NDArray[Any]:
        """`draw` and then `read`, with no other thread's call in between."""

        def work(renderer: c_void_p) -> NDArray[Any]:
            is_apart = LAYERS[_arguments.choice("layer", layer, LAYERS)][2]
            self._draw(renderer, camera, size, _abi.VIEW_LAYERS * is_apart)
            return self._read(renderer, layer)

        return self._call(work)

    def wait(self) -> None:
        """Waits for the last picture. Reading and saving do so themselves."""
        self._call(c.renderer_wait)

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes the last picture as a PNG file. `force` lets it replace one."""
        name, flags = _arguments.path(path), _arguments.write_flags(force)
        self._call(lambda renderer: c.renderer_save(renderer, name, flags))

    def present(self, *, size: tuple[int, int], framebuffer: int = 0) -> None:
        """Stretches the last picture over a framebuffer of the current context; 0 is the window."""
        target = whole("framebuffer", framebuffer, 0, 2**32 - 1), *width_and_height(size)
        self._call(lambda renderer: c.renderer_present(renderer, *target))

    def overlay(
        self,
        clip_from_world: ArrayLike,
        *,
        viewport: tuple[int, int, int, int],
        framebuffer: int = 0,
        exposure_s: float = 0.016,
        lag_s: float = 0,
        white_cd_m2: float = 0,
        colors: Literal["auto", "linear", "srgb"] = "auto",
    ) -> None:
        """Draws the airborne drops over a framebuffer of the current context, behind its depth.

        Args:
            clip_from_world: Projection @ view as (4, 4), which multiplies a column (x, y, z, 1).
            viewport: x, y, width and height in pixels.
            white_cd_m2: What a colour of 1 stands for; 0 for the white of render.ev100.
            colors: What the framebuffer holds. By "auto", floats are linear and the rest sRGB.
        """
        if np.shape(viewport) != (4,) or np.shape(clip_from_world) != (4, 4):
            raise InputError(
                "give clip_from_world as (4, 4), and viewport as (x, y, width, height)"
            )
        box = (whole("the viewport", each, -(2**31)) for each in viewport)
        target = _abi.Overlay(
            flags=_COLORS[_arguments.choice("colors", colors, _COLORS)],
            framebuffer=whole("framebuffer", framebuffer, 0, 2**32 - 1),
            clip_from_world=tuple(_arguments.doubles("clip_from_world", clip_from_world).T.flat),
            exposure_s=number("exposure_s", exposure_s),
            lag_s=number("lag_s", lag_s),
            white_cd_m2=number("white_cd_m2", white_cd_m2),
            **dict(zip(("x", "y", "width", "height"), box, strict=True)),
        )
        self._call(lambda renderer: c.renderer_overlay(renderer, target))

    def report(self) -> dict[str, Any]:
        """OpenGL's "renderer", whether it has "interop", and the last picture's figures."""
        return self._call(lambda renderer: dict(read_json(c.renderer_report, renderer)))

    def __repr__(self) -> str:
        state = "closed" if self.closed else "last picture {} x {}".format(*self._size)
        return f"<ombro.Renderer, {state}>"
