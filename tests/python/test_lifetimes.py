"""Closing, the collector, threads, Ctrl-C, forks and the interpreter's end."""

import gc
import pickle
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from small_worlds import make

import ombro


def test_a_closed_world_says_so():
    with make() as world:
        world.step()
        pool, writer = world.pool, world.record_fields("fields.vtkhdf")
    world.close()
    writer.close()
    assert (world.closed, world.steps, "closed" in repr(world)) == (True, 1, True)
    for call in [world.step, world.read, world.render, lambda: pool["x"], lambda: world.scene]:
        with pytest.raises(ombro.ClosedError, match="this world has been closed"):
            call()
    with pytest.raises(ombro.ClosedError, match="closed with its world"):
        writer.record()
    with pytest.raises(TypeError, match="pass on its Scene"):
        pickle.dumps(world)


def test_a_world_goes_without_the_collector_and_finishes_its_trace():
    gc.disable()
    try:
        world = make()
        world.record_trace("left.vtkhdf")
        world.step(15)
        column, thread, alive = world.pool["x"], world._handle._worker.thread, weakref.ref(world)
        del world
        assert alive() is None
    finally:
        gc.enable()
    thread.join()
    assert ombro.inspect("left.vtkhdf")["frames"] == 3
    assert len(column) == 60000


def test_threads_share_a_world():
    world, alone = make(), make()

    def work(_):
        for _ in range(5):
            world.step()
            drops = world.read()
            assert np.array_equal(drops["kind"], drops["id"] >> 61)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))
    alone.step(20)
    assert world.state_hash() == alone.state_hash()


def test_closing_ends_other_threads_calls_with_an_error():
    world, started = make(), threading.Barrier(4)

    def work():
        started.wait()
        while True:
            world.read()

    with ThreadPoolExecutor(3) as threads:
        futures = [threads.submit(work) for _ in range(3)]
        started.wait()
        world.close()
    assert all(isinstance(future.exception(), ombro.ClosedError) for future in futures)


def test_closing_ends_another_threads_run():
    world = make()
    with ThreadPoolExecutor(1) as threads:
        future = threads.submit(world.run, 1e6)
        while world.steps == 0 and not future.done():
            time.sleep(0.001)
        world.close()
    with pytest.raises(ombro.ClosedError, match="by another thread"):
        future.result()


def test_ctrl_c_ends_a_run_after_a_whole_step(python):
    """The watcher also shows that Python goes on during a run."""
    python("""
        import os, signal, threading, time
        from small_worlds import make
        import ombro

        signal.signal(signal.SIGINT, signal.default_int_handler)
        world, twin = make(), make()
        def interrupt():
            while world.steps < 3:
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            with world.record_trace("cut.vtkhdf"):
                world.run(1e6)
        except KeyboardInterrupt:
            world.step()
        twin.step(world.steps)
        assert world.state_hash() == twin.state_hash()
        assert ombro.inspect("cut.vtkhdf")["frames"] >= 2
    """)


def test_ctrl_c_ends_a_long_spin_up(python):
    python(
        """
        import os, signal, threading, time
        from small_worlds import make

        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt():
            while time.process_time() < started + 0.2:
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)
        started = time.process_time()
        threading.Thread(target=interrupt).start()
        make("street", {"sim.spin_up_s": 36000})
        """,
        status=-2,
    )


def test_a_forked_child_makes_its_own_worlds(python):
    python("""
        import multiprocessing
        import numpy as np
        from small_worlds import YARD, make
        import ombro

        world = make()
        world.step(3)
        y = np.from_dlpack(world.pool["y"])
        world.render(size=(8, 8))
        writer = world.record_trace("parent.vtkhdf")

        def child(scene):
            own, messages = make(scene), []
            own.step(3)
            for call in (world.step, world.render, own.render):
                try:
                    call()
                except ombro.Error as error:
                    messages.append(str(error))
            world.close()
            return own.state_hash(), y.sum(), messages

        with multiprocessing.get_context("fork").Pool(1) as pool:
            found, total, messages = pool.apply(child, [ombro.Scene(YARD)])
        assert (found, total) == (world.state_hash(), y.sum())
        assert "forked" in messages[0] and "forked" in messages[1] and "spawn" in messages[2]
        world.step()
        writer.close()
        assert ombro.inspect("parent.vtkhdf")["frames"] == 2
    """)


def test_what_is_left_at_exit_ends_cleanly(python):
    python("""
        import builtins, contextlib, ctypes, sys
        import numpy as np
        from small_worlds import make
        import ombro

        world = make()
        world.record_trace("left.vtkhdf")
        world.step(5)
        world.render(size=(8, 8))
        builtins.last = [np.from_dlpack(world.pool["x"]), world.pool["y"].__dlpack__(), world]
        builtins.last.append(builtins.last)
        open("cut.vtkhdf", "wb").write(open("left.vtkhdf", "rb").read()[:1000])
        with contextlib.suppress(ombro.InputError):
            ombro.Trace("cut.vtkhdf")
        assert "pandas" not in sys.modules and "matplotlib" not in sys.modules

        # A consumer whose deleter runs once Python has ended, as a C++ static's would.
        capsule, api = world.pool["z"].__dlpack__(max_version=(1, 0)), ctypes.pythonapi
        api.PyCapsule_GetPointer.restype = ctypes.POINTER(ctypes.c_void_p)
        tensor = api.PyCapsule_GetPointer(ctypes.py_object(capsule), b"dltensor_versioned")
        api.PyCapsule_SetName(ctypes.py_object(capsule), None)
        ctypes.CDLL(None).__cxa_atexit(ctypes.c_void_p(tensor[2]), tensor, None)
    """)
    assert ombro.inspect("left.vtkhdf")["frames"] == 2


def test_a_full_disk_raises_and_leaves_the_world_and_the_frames(python):
    python("""
        import resource
        import pytest
        from small_worlds import make
        import ombro

        resource.setrlimit(resource.RLIMIT_FSIZE, (4_000_000, 4_000_000))
        world, twin = make(), make()
        with pytest.raises(ombro.OutputError, match="full.vtkhdf"):
            with world.record_trace("full.vtkhdf", interval_s=0.01):
                world.run(5)
        world.step()
        twin.step(world.steps)
        assert world.state_hash() == twin.state_hash()
        assert len(ombro.Trace("full.vtkhdf").read(frame=-1)) > 0
    """)


def test_ctrl_c_ends_an_export_without_a_file(python):
    python("""
        import os, signal, time
        import pytest
        from small_worlds import make
        import ombro

        signal.signal(signal.SIGINT, signal.default_int_handler)
        with make() as world, world.record_trace("a.vtkhdf"):
            world.run(0.1)
        trace, export = ombro.Trace("a.vtkhdf"), ombro._library.c.trace_reader_export

        def interrupted(*arguments):
            os.kill(os.getpid(), signal.SIGINT)
            while not trace._handle.is_abandoned:
                time.sleep(0.001)
            export(*arguments)

        ombro._library.c.trace_reader_export = interrupted
        with pytest.raises(KeyboardInterrupt):
            trace.export("a.csv")
        assert os.listdir() == ["a.vtkhdf"]
        assert len(trace.read()) > 0
    """)
