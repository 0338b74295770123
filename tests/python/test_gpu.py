"""The pool on a GPU, read by PyTorch, CuPy and JAX. Each test skips without its library.

Some watch the card's free memory, so nothing else may use the card meanwhile.
"""

import gc
import os
import threading

import numpy as np
import pytest
from small_worlds import YARD, make

import ombro

pytestmark = pytest.mark.skipif(
    not ombro.describe_machine()["cuda"]["available"], reason="no GPU can be used"
)

SLOTS = 50_000_000
LARGE = {"domain.max_m": [19, 10, 19], "sim.max_particles": SLOTS, "ground.water": False}

# About a quarter of a second, for which a stream stands still.
DELAY_CYCLES = 500_000_000


@pytest.fixture(scope="module")
def torch():
    torch = pytest.importorskip("torch")
    torch.ones(1, device="cuda").sum().item()
    return torch


def test_the_gpu_has_the_cpus_drops():
    on_gpu, on_cpu = make(backend="cuda"), make()
    for world in (on_gpu, on_cpu):
        world.run(0.2)
    assert (on_gpu.backend, on_gpu.state_hash()) == ("cuda", on_cpu.state_hash())
    for name, column in dict(on_cpu.read()).items():
        assert np.array_equal(on_gpu.read()[name], column)
    with pytest.raises(TypeError, match=r"World\.read"):
        np.asarray(on_gpu.pool["x"])


def test_torch_reads_the_pool_without_a_copy(torch):
    world = make(YARD, LARGE, "cuda")
    world.step()
    free, allocated = torch.cuda.mem_get_info()[0], torch.cuda.memory_allocated()
    pool = {name: torch.from_dlpack(world.pool[name]) for name in world.pool}
    assert (torch.cuda.mem_get_info()[0], torch.cuda.memory_allocated()) == (free, allocated)
    for name, tensor in pool.items():
        assert (tensor.data_ptr(), tensor.is_cuda, len(tensor)) == (
            world.pool[name].address,
            True,
            SLOTS,
        )
    for _ in range(2):
        world.step(5)
        drops, alive = world.read(), pool["volume_pl"] != 0
        assert len(drops) > 1_000_000
        position = torch.stack([pool[axis][alive] for axis in "xyz"], dim=1)
        assert np.array_equal(position.cpu(), drops["position"])
        assert np.array_equal(pool["vy"][alive].cpu(), drops["velocity"][:, 1])
        assert np.array_equal(pool["id"][alive].cpu(), drops["id"])
        water_pl = (pool["volume_pl"].long() * pool["weight"].long()).sum().item()
        assert water_pl * 1e-15 == pytest.approx(world.measure("water_m3.airborne"), rel=1e-12)


def test_a_tensor_outlives_its_world_and_holds_only_its_column(torch):
    with make(YARD, LARGE, "cuda") as world:
        tensors = [torch.from_dlpack(world.pool["y"])]
        late = world.pool["x"]
        world.step(3)
        expected = tensors[0].clone()
    del world
    with make(YARD, LARGE | {"sim.seed": 2}, "cuda") as other:
        other.step()
    assert torch.equal(tensors[0], expected)
    assert torch.from_dlpack(late).data_ptr() == late.address
    gc.collect()
    free = torch.cuda.mem_get_info()[0]
    thread = threading.Thread(target=tensors.clear)
    thread.start()
    thread.join()
    assert torch.cuda.mem_get_info()[0] - free == pytest.approx(4 * SLOTS, rel=0.02)


@pytest.mark.parametrize("is_default", [True, False])
def test_a_step_waits_for_reads_that_are_queued(torch, is_default):
    world = make(backend="cuda")
    world.step()
    stream = torch.cuda.default_stream() if is_default else torch.cuda.Stream()
    with torch.cuda.stream(stream):
        y = torch.from_dlpack(world.pool["y"])
        before, delayed = y.cpu(), y.clone()
        torch.cuda._sleep(DELAY_CYCLES)
        delayed.copy_(y)
        if not is_default:
            world.pool.join_stream(stream.cuda_stream)
        world.step()
        assert torch.equal(delayed.cpu(), before)
        assert not torch.equal(y.cpu(), before)


def test_torch_takes_a_legacy_capsule_and_its_writes_reach_the_world(torch):
    world = make(backend="cuda")
    vx = torch.utils.dlpack.from_dlpack(world.pool["vx"].__dlpack__(stream=-1))
    vx.fill_(1.5)
    torch.cuda.synchronize()
    assert (world.read()["velocity"][:, 0] == 1.5).all()


def test_cupy_reads_the_pool():
    cupy = pytest.importorskip("cupy")
    with make(backend="cuda") as world:
        y, volume = (cupy.from_dlpack(world.pool[name]) for name in ("y", "volume_pl"))
        assert y.data.ptr == world.pool["y"].address
        with cupy.cuda.Stream.ptds:
            assert cupy.from_dlpack(world.pool["y"]).data.ptr == y.data.ptr
        world.step(3)
        expected = world.read()["position"][:, 1]
    assert np.array_equal(y.get()[volume.get() != 0], expected)


def test_jax_reads_the_pool():
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    world = make(backend="cuda")
    world.step(3)
    y, volume = (jax.numpy.from_dlpack(world.pool[name]) for name in ("y", "volume_pl"))
    assert y.unsafe_buffer_pointer() == world.pool["y"].address
    assert np.array_equal(np.asarray(y)[np.asarray(volume) != 0], world.read()["position"][:, 1])


def test_the_gpu_draws_through_interop():
    world = make("shelter", {"sim.max_particles": 500000}, "cuda")
    world.step(10)
    with ombro.Renderer(world) as shared, ombro.Renderer(world, interop=False) as copied:
        if not shared.report()["interop"]:
            pytest.skip("OpenGL does not run on this GPU")
        picture = shared.render(size=(640, 360))
        assert picture.std() > 5
        assert shared.read("rain_opacity").max() > 0
        assert np.array_equal(picture, copied.render(size=(640, 360)))


def test_a_fork_and_the_exit_leave_tensors_alone(torch, python):
    python("""
        import builtins, os, sys, torch
        from small_worlds import make
        import ombro

        world = make(backend="cuda")
        builtins.kept = [torch.from_dlpack(world.pool["y"]), world.pool["x"].__dlpack__()]
        world.render(size=(64, 64))
        if (child := os.fork()) == 0:
            builtins.kept.clear()
            make().step()
            try:
                make(backend="auto")
            except ombro.UnavailableError as error:
                os._exit(0 if "spawn" in str(error) else 1)
            os._exit(2)
        assert os.waitpid(child, 0)[1] == 0
        world.step()
        assert builtins.kept[0].sum().item() > 0
    """)
