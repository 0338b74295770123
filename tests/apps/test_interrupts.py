"""What a repeated Ctrl-C or SIGTERM does to a program that is already stopping."""

import fcntl
import os
import signal
import subprocess
import time

import pytest

ENDLESS = ["run", "gauge", "--set=sim.max_particles=3000", "--duration=1e6", "--threads=1"]


@pytest.mark.parametrize(("pause_s", "status"), [(0, 1), (1.1, -signal.SIGTERM)])
def test_only_a_later_signal_forces_the_exit(ombro, pause_s, status):
    """A full pipe keeps it from ending by itself."""
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    command = ombro.command(*ENDLESS, "--trace=t.vtkhdf")
    streams = {"stdout": writer, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ombro.folder, **streams) as run, open(reader, "rb") as out:
        os.close(writer)
        assert any("will take about" in line for line in run.stderr)
        run.terminate()
        time.sleep(0.05 + pause_s)
        run.terminate()
        if status == 1:
            assert b"state hash" in out.read()
        assert run.wait(timeout=60) == status
