"""Pictures as arrays."""

import dataclasses
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_char

import numpy as np
import pytest
from PIL import Image
from small_worlds import make

import ombro
from ombro._library import c
from ombro._render import LAYERS

pytestmark = pytest.mark.filterwarnings("ignore::ombro.OmbroWarning")
SIZE = (64, 48)


@pytest.fixture(scope="module")
def world():
    with make() as world:
        world.step(3)
        yield world


def test_a_picture_is_the_png_and_leaves_the_world_alone(world):
    before = world.state_hash()
    picture = world.render(size=SIZE)
    assert (picture.shape, picture.dtype) == ((48, 64, 3), np.uint8)
    assert picture.std() > 0
    with ombro.Renderer(world, interop=False) as renderer:
        renderer.draw("down", size=SIZE)
        renderer.save("picture.png")
        assert "streaks" in renderer.report()
    assert np.array_equal(np.asarray(Image.open("picture.png")), picture)
    assert world.state_hash() == before
    with pytest.raises(ombro.ClosedError, match="this renderer"):
        renderer.read()


def test_depth_is_in_metres_with_the_top_row_first(world):
    assert world.render(size=SIZE, layer="depth") == pytest.approx(np.full((48, 64), 2), rel=0.01)
    level = ombro.View(position_m=np.array([0, 1, 0]), look_at_m=(0, 1, -1), fov_y_deg=90)
    depth = world.render(level, size=SIZE, layer="depth")
    assert np.isinf(depth[0]).all()
    # The lowest pixels span 23 to 24 of the 24 below the horizon, from a height of 1 m.
    assert ((depth[-1] >= 1) & (depth[-1] <= 24 / 23)).all()


def test_a_view_is_its_camera(world):
    view = world.view("down")
    assert (view.position_m, view.camera) == ((0, 2, 0.01), "down")
    assert np.array_equal(world.render(view, size=SIZE), world.render(size=SIZE))
    higher = dataclasses.replace(view, position_m=(0, 3, 0.01))
    assert world.render(higher, size=SIZE, layer="depth").mean() == pytest.approx(3, rel=0.01)


def test_the_layers_are_the_librarys(world):
    world.render(size=SIZE)

    def refusal(layer):
        with pytest.raises(ombro.InputError) as caught:
            world._renderer._call(lambda it: c.renderer_read(it, layer.encode(), (c_char * 1)(), 1))
        return str(caught.value)

    assert refusal("none").split("it has ")[1].split(", ") == [*LAYERS]
    for layer, (kind, count, _) in LAYERS.items():
        assert f" {np.empty((*SIZE, count), kind).nbytes} bytes" in refusal(layer)


def test_any_thread_may_draw(world):
    sizes = [(16 + i, 16) for i in range(2)]
    with ThreadPoolExecutor(2) as threads:
        pictures = list(threads.map(lambda size: world.render(size=size), sizes))
    for size, picture in zip(sizes, pictures, strict=True):
        assert np.array_equal(picture, world.render(size=size))


def test_misuse_is_refused(world):
    for options, message in [
        ({"camera": "none"}, "none"),
        ({"size": 5}, "width, height"),
        ({"size": (2**32 + 8, 8)}, "the width"),
        ({"size": (0, 8)}, "pixels"),
        ({"size": SIZE, "layer": "colour"}, "color, luminance"),
    ]:
        with pytest.raises(ombro.InputError, match=message):
            world.render(**options)
    with pytest.raises(ombro.InputError, match="no OpenGL context is current"):
        ombro.Renderer(world, current_context=True)


def test_rain_is_drawn_into_the_callers_context(python):
    """In a process of its own, since the context stays current."""
    python("""
        from ctypes import CDLL, byref, c_int, c_uint, c_void_p
        import numpy as np
        from optics import linear
        from small_worlds import VACUUM, make
        import ombro

        ombro._library.c.renderer_create  # On a machine without loaders, this finds the wheel's.
        egl, gl = CDLL("libEGL.so.1"), CDLL("libOpenGL.so.0")
        egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = c_void_p
        SURFACELESS, OPENGL, MAJOR, MINOR, NONE = 0x31DD, 0x30A2, 0x3098, 0x30FB, 0x3038
        display = c_void_p(egl.eglGetPlatformDisplay(SURFACELESS, None, None))
        assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(OPENGL)
        wanted = (c_int * 5)(MAJOR, 4, MINOR, 5, NONE)
        context = c_void_p(egl.eglCreateContext(display, None, None, wanted))
        assert egl.eglMakeCurrent(display, None, None, context)
        RGBA8, COLOR, DEPTH24, DEPTH, RENDERBUFFER = 0x8058, 0x8CE0, 0x81A6, 0x8D00, 0x8D41
        frame, buffer = c_uint(), c_uint()
        gl.glCreateFramebuffers(1, byref(frame))
        for storage, place in [(RGBA8, COLOR), (DEPTH24, DEPTH)]:
            gl.glCreateRenderbuffers(1, byref(buffer))
            gl.glNamedRenderbufferStorage(buffer, storage, 32, 32)
            gl.glNamedFramebufferRenderbuffer(frame, place, RENDERBUFFER, buffer)
        gl.glBindFramebuffer(0x8D40, frame)

        def pixels():
            found = np.empty((32, 32, 3), np.uint8)
            gl.glReadPixels(0, 0, 32, 32, 0x1907, 0x1401, c_void_p(found.ctypes.data))
            return found[::-1]

        world = make(changes=VACUUM)
        world.add_drops(position_m=[0.05, 0.55, -0.1], diameter_m=0.01)
        with ombro.Renderer(world, current_context=True) as renderer:
            picture = renderer.render(size=(32, 32))
            renderer.present(size=(32, 32), framebuffer=frame.value)
            assert np.array_equal(pixels(), picture)

            # 90 degrees, from (0, 0.5, 0) along -z: the drop is halfway to the top right.
            projection = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -0.02], [0, 0, -1, 0]])
            view = np.eye(4)
            view[1, 3] = -0.5
            gl.glClear(0x4100)
            renderer.overlay(projection @ view, viewport=(0, 0, 32, 32), framebuffer=frame.value)
            assert np.abs(np.argwhere(pixels().any(axis=2)).mean(axis=0) - (7.5, 23.5)).max() < 1

            def peak(**options):
                gl.glClear(0x4100)
                box = {"viewport": (0, 0, 32, 32), "framebuffer": frame.value}
                renderer.overlay(projection @ view, exposure_s=0, **box, **options)
                return pixels().max() / 255

            white = next(w for w in 2.0 ** np.arange(20) if peak(white_cd_m2=w) < 0.9)
            light = peak(white_cd_m2=white, colors="linear")
            assert abs(peak(white_cd_m2=2 * white, colors="linear") - light / 2) < 0.01
            assert abs(linear(255 * peak(white_cd_m2=white, colors="srgb")) - light) < 0.01
    """)
