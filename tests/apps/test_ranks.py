"""`ombro run` under mpirun, and the traces that ranks write."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from select import select as wait_for

import h5py
import numpy as np
import pytest
from launcher import MPI, MPIRUN
from tested_build import BUILD, IS_SANITIZED
from trace_tables import SCENE as PORCH
from trace_tables import TABLES, assert_same_table, read_table, select

pytestmark = pytest.mark.skipif(not shutil.which("mpirun"), reason="Open MPI is not installed")

YARD = """\
rain: {rate_mm_h: 10}
wind: {velocity_m_s: [1, 0, 0], gust_m_s: 0.5}
domain: {min_m: [-0.75, 0, -0.75], max_m: [0.75, 4, 0.75]}
sim: {duration_s: 0.3, spin_up_s: 30}
ground: {cell_m: 0.1}
ripples: {max_count: 5000}
objects:
  - {name: ground, shape: plane}
  - {name: roof, shape: box, size_m: [0.6, 0.02, 0.6], position_m: [0, 1, 0], material: metal,
     rotation_deg: [9, 0, 0]}
gauges: [{name: open, center_m: [0, 0.05, 0], size_m: [1.5, 1.5]}]
disdrometers: [{name: mast, center_m: [0, 2, 0], size_m: [1, 1]}]
"""
RUN = ["run", "yard.yaml", "--backend=cpu", "--threads=1"]
SMALL = [*RUN, "--set=sim.max_particles=3000"]
ENDLESS = [*SMALL, "--duration=1e6", "--trace=t.vtkhdf", "--trace-fraction=1"]


def launch(ombro, *groups, env=None):
    """Each group is a number of ranks and their words."""
    command = [*MPIRUN]
    for count, words in groups:
        command += ["-n", str(count), *words, ":"]
    return subprocess.Popen(
        command[:-1],
        cwd=ombro.folder,
        env={**os.environ, **MPI, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finish(job, status):
    with job:
        try:
            out, err = job.communicate(timeout=120)
        finally:
            job.terminate()
    assert job.returncode == status if status is not None else job.returncode != 0, err
    return out, err


def mpirun(ombro, count, *words, status=0, env=None):
    return finish(launch(ombro, (count, ombro.command(*words)), env=env), status)


def results(report):
    """Less what is about the machine and the ranks."""
    ours = {"wall_s", "grid_wall_s", "memory_bytes", "ranks"}
    ground = {**report["ground"], "spin_up_wall_s": 0}
    return {key: value for key, value in report.items() if key not in ours} | {"ground": ground}


def by_id(table):
    return select(table, np.lexsort((table["id"], table["frame"])))


def as_one(ombro, trace):
    copy = ombro.folder / f"whole-{trace}"
    ombro("export", trace, "--out", copy, "--force")
    return copy


@pytest.fixture(autouse=True)
def _scene(tmp_path):
    (tmp_path / "yard.yaml").write_text(YARD)


@pytest.mark.long
@pytest.mark.parametrize("slots", [200000, 3000], ids=["every drop", "weights"])
def test_one_two_and_three_ranks_give_the_same_run(ombro, slots):
    def words(count):
        files = [f"--trace={count}.vtkhdf", f"--fields={count}.h5", f"--disdrometers={count}.csv"]
        scene = [f"--set=sim.max_particles={slots}", f"--save-scene={count}.yaml"]
        return [*RUN, *scene, *files, "--fields-interval=0.2", "--json"]

    alone = json.loads(mpirun(ombro, 1, *words(1))[0])
    assert "ranks" not in alone
    assert alone["particles"]["every_drop"] == (slots > 3000)
    assert (alone["particles"]["splash_thinned"] > 0) == (slots == 3000)
    assert alone["gauges"]["open"]["drops"] > 0
    assert alone["particles"]["drips"] > 0
    drops, impacts = (read_table(ombro.folder / "1.vtkhdf", name) for name in TABLES[:2])
    for count in [2, 3]:
        out, err = mpirun(ombro, count, *words(count))
        report = json.loads(out)
        assert results(report) == results(alone)
        assert err.count("will take about") == 1
        assert report["ranks"]["count"] == count
        assert report["ranks"]["per_step"]["gathers"] == 3
        for ending in ["csv", "yaml", "h5"]:
            first, other = (ombro.folder / f"{number}.{ending}" for number in [1, count])
            assert first.read_bytes() == other.read_bytes(), ending
        whole = as_one(ombro, f"{count}.vtkhdf")
        assert_same_table(by_id(read_table(whole, "drops")), by_id(drops))
        assert_same_table(read_table(whole, "impacts"), impacts)
        for part in [f"{count}.vtkhdf", f"{count}.rank{count - 1}.vtkhdf"]:
            share = len(read_table(ombro.folder / part, "drops")["id"]) / len(drops["id"])
            assert share == pytest.approx(1 / count, rel=0.2)
    assert not list(ombro.folder.glob(".ombro*"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "scene", ["shelter", "street", "walk", "window", "windscreen", "drive", "pond", "park"]
)
def test_the_built_in_scenes_are_shared_exactly(ombro, scene):
    words = ["run", scene, "--threads=1", "--duration=0.5", "--set=sim.max_particles=1e5"]
    words += ["--set=sim.spin_up_s=5", "--json"]
    alone = json.loads(ombro(*words).stdout)
    assert results(json.loads(mpirun(ombro, 3, *words)[0])) == results(alone)


@pytest.fixture(scope="module")
def porch(module_ombro):
    """Traces with every table, of one rank and of three."""
    (module_ombro.folder / "porch.yaml").write_text(PORCH, encoding="utf-8")
    words = ["run", "porch.yaml", "--backend=cpu", "--threads=1", "--set=domain.max_m=0.3,3,0.3"]
    words += ["--set=sim.max_particles=60000", "--trace-interval=0.01", "--trace"]
    module_ombro(*words, "one.vtkhdf")
    mpirun(module_ombro, 3, *words, "three.vtkhdf")
    return module_ombro


@pytest.fixture
def parts(ombro, porch):
    """A copy to spoil."""
    for path in porch.folder.glob("three*.vtkhdf"):
        shutil.copy(path, ombro.folder)
    return ombro


def test_inspect_and_export_see_one_trace(porch):
    alone, shared = (porch.json("inspect", f"{name}.vtkhdf") for name in ["one", "three"])
    assert shared == alone | {"ranks": 3}
    assert shared["points"] > 2 * 32768  # so several windows
    whole = as_one(porch, "three.vtkhdf")
    assert porch.json("inspect", whole) == alone
    for name in TABLES:
        got, expected = (read_table(path, name) for path in [whole, porch.folder / "one.vtkhdf"])
        assert len(expected["frame"]) > 0 or name == "glass_particles"
        order = by_id if name == "drops" else dict
        assert_same_table(order(got), order(expected))
    for table, order in [("impacts", list), ("drops", sorted)]:
        words = ["--table", table, "--start=0.12", "--end=0.31", "--out=-"]
        got, expected = (
            order(porch("export", f"{name}.vtkhdf", *words).stdout.splitlines())
            for name in ["three", "one"]
        )
        assert len(got) > 100
        assert got == expected


@pytest.mark.long
def test_python_reads_them_as_one_in_any_order(porch):
    if IS_SANITIZED:
        pytest.skip("Python cannot load a library that was built with AddressSanitizer")
    script = """if True:
        import numpy as np, ombro
        with ombro.Trace("one.vtkhdf") as one, ombro.Trace("three.vtkhdf") as three:
            assert list(three.times_s) == list(one.times_s) and three.tables == one.tables
            for frame in [25, 1, 40, 39, 0]:
                for table in ["impacts", "drops"]:
                    a, b = (t.read(table, frame=frame) for t in [one, three])
                    i, k = (np.argsort(t["id"], kind="stable") for t in [a, b])
                    assert all(np.array_equal(a[key][i], b[key][k]) for key in a.keys())
            a, b = one.read("impacts"), three.read("impacts")
            assert all(np.array_equal(a[key], b[key]) for key in a.keys())
            print(len(b))
    """
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=porch.folder,
        env={**os.environ, "PYTHONPATH": str(BUILD / "python")},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.returncode == 0, result.stderr
    assert int(result.stdout) == porch.json("inspect", "one.vtkhdf")["impacts"]


@pytest.mark.long
def test_any_number_of_ranks_replays_a_trace(porch):
    replays = [
        porch.json("run", "three.vtkhdf", "--threads=1"),
        json.loads(mpirun(porch, 2, "run", "one.vtkhdf", "--json")[0]),
    ]
    assert [report["replay"]["frames_matched"] for report in replays] == [41, 41]


def test_a_missing_foreign_or_lone_part_is_named(parts):
    second, third = (parts.folder / f"three.rank{rank}.vtkhdf" for rank in [1, 2])

    def complaint(name="three.vtkhdf"):
        return parts("inspect", name, status=2).stderr

    assert "only the part of rank 1 of a trace that 3 ranks wrote" in complaint(second.name)
    for command in [["export", "--out"], ["run", "--trace"], ["run", "--save-scene"]]:
        words = [command[0], "three.vtkhdf", command[1], third.name, "--force"]
        assert "another name" in parts(*words, status=2).stderr
    with h5py.File(third, "r+") as file:
        file["ombro/state_hash"][4] = 1
    assert f"{third.name}: should be the part of rank 2" in complaint()
    shutil.copy(second, third)
    assert "is of another run or rank" in complaint()
    third.write_bytes(second.read_bytes()[:50000])
    assert f"{third.name}: is truncated" in complaint()
    third.unlink()
    assert f"the part of rank 2, {third.name}, is missing" in complaint()
    with h5py.File(parts.folder / "three.vtkhdf", "r+") as file:
        file["ombro"].attrs["rank_count"] = 10**9
    assert "damaged" in complaint()


def test_a_trace_is_replaced_with_all_of_its_parts(parts):
    (parts.folder / "three.rank3.vtkhdf").write_text("mine")
    parts(*SMALL, "--duration=0", "--trace=three.vtkhdf", "--force")
    left = {path.name for path in parts.folder.glob("three*")}
    assert left == {"three.vtkhdf", "three.rank3.vtkhdf"}


@pytest.mark.parametrize("short", ["three.vtkhdf", "three.rank2.vtkhdf"])
@pytest.mark.parametrize("frames", [0, 4])
def test_the_trace_ends_with_its_shortest_part(parts, porch, short, frames):
    with h5py.File(parts.folder / short, "r+") as file:
        file["VTKHDF/Steps"].attrs["NSteps"] = frames
    assert parts.json("inspect", "three.vtkhdf")["frames"] == frames
    whole = as_one(parts, "three.vtkhdf")
    for name in ["impacts", "glass_events"]:
        expected = read_table(porch.folder / "one.vtkhdf", name)
        assert_same_table(read_table(whole, name), select(expected, expected["frame"] < frames))


def start_endless(ombro, **options):
    """Gives the job and its ranks' process ids, once they have written some frames."""
    script = 'echo $$ > "pid$OMPI_COMM_WORLD_RANK"; exec "$@"'
    job = launch(ombro, (3, ["sh", "-c", script, "sh", *ombro.command(*ENDLESS)]), **options)
    last, deadline = ombro.folder / "t.rank2.vtkhdf", time.monotonic() + 120
    while not (last.exists() and last.stat().st_size > 1e6):
        if job.poll() is not None or time.monotonic() > deadline:
            job.terminate()
            pytest.fail(job.communicate()[1])
        time.sleep(0.02)
    return job, [int((ombro.folder / f"pid{rank}").read_text()) for rank in range(3)]


def assert_gone(ranks):
    """mpirun does not wait for those that it has killed."""
    for pid in ranks:
        with contextlib.suppress(ProcessLookupError), open(os.pidfd_open(pid), "rb") as process:
            assert wait_for([process], [], [], 10)[0]


def assert_replays(ombro):
    """Gives the facts of the trace, which one rank must repeat at each of its frames."""
    facts = ombro.json("inspect", "t.vtkhdf")
    assert facts["ranks"] == 3
    assert facts["frames"] >= 2
    assert len(read_table(as_one(ombro, "t.vtkhdf"), "drops")["id"]) == facts["points"]
    replay = ombro.json("run", "t.vtkhdf", "--threads=1")["replay"]
    assert replay["frames_matched"] == facts["frames"]
    return facts


@pytest.mark.long
@pytest.mark.parametrize("victim", [2, pytest.param(0, marks=pytest.mark.slow)])
def test_a_killed_rank_ends_the_job_and_leaves_a_trace(ombro, victim):
    job, ranks = start_endless(ombro)
    os.kill(ranks[victim], signal.SIGKILL)
    out, _ = finish(job, 128 + signal.SIGKILL)
    assert "state hash" not in out
    assert_gone(ranks)
    assert_replays(ombro)


@pytest.mark.parametrize(
    ("number", "rank"),
    [(signal.SIGINT, 1), pytest.param(signal.SIGTERM, 0, marks=pytest.mark.slow)],
)
def test_a_signal_to_one_rank_stops_all_at_one_step(ombro, number, rank):
    job, ranks = start_endless(ombro)
    os.kill(ranks[rank], number)
    out, err = finish(job, 1)
    assert err.count("interrupted at") == 1
    assert f"state hash  {assert_replays(ombro)['state_hash']}" in out
    assert "ranks       3, with room for" in out


@pytest.mark.slow
def test_a_signal_to_mpirun_does_too(ombro):
    job, ranks = start_endless(ombro, env={"OMPI_MCA_odls_base_sigkill_timeout": "2"})
    job.send_signal(signal.SIGTERM)
    finish(job, None)
    assert_gone(ranks)
    end_s, ends_s = assert_replays(ombro)["end_s"], set()
    for name in ["t.vtkhdf", "t.rank1.vtkhdf", "t.rank2.vtkhdf"]:
        with h5py.File(ombro.folder / name) as file:
            ends_s.add(file["VTKHDF/Steps/Values"][-1])
    # The parts agree to the bit, and --json prints 15 digits.
    assert [float(f"{time_s:.15g}") for time_s in ends_s] == [end_s]


@pytest.mark.long
def test_a_rank_whose_disk_fills_ends_the_job(ombro):
    words = ombro.command(*ENDLESS)
    # In blocks of 512 bytes, and just more than the memory that Open MPI shares.
    limited = ["sh", "-c", 'ulimit -f 8400; exec "$@"', "sh", *words]
    out, err = finish(launch(ombro, (2, words), (1, limited)), 1)
    assert "rank 2: t.rank2.vtkhdf: the disk is full" in err
    assert "state hash" not in out
    assert_replays(ombro)


def test_ranks_that_were_given_different_things_say_so(ombro):
    first = (1, ombro.command(*SMALL))
    for words, cause in [
        ([*SMALL, "--seed=5"], "rank 1 has another scene than rank 0"),
        (["run", "absent.yaml"], "rank 1: absent.yaml"),
    ]:
        out, err = finish(launch(ombro, first, (1, ombro.command(*words))), 2)
        assert err.count(cause) == 1, err
        assert not out


@pytest.mark.long
@pytest.mark.parametrize(
    ("first", "second"),
    [(["--trace=a.vtkhdf"], ["--trace=b.vtkhdf"]), ([], ["--fields=f.vtkhdf"])],
)
def test_ranks_with_different_outputs_write_nothing(ombro, first, second):
    groups = [(1, ombro.command(*SMALL, *words)) for words in (first, second)]
    _, err = finish(launch(ombro, *groups), 2)
    assert f"rank 1: {second[0].partition('=')[0]} is not as on rank 0" in err
    assert "interrupted" not in err
    assert os.listdir(ombro.folder) == ["yard.yaml"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([*SMALL, "--set=collisions.enabled=true"], "ranks cannot share drops that collide"),
        ([*SMALL, "--snapshot=s.h5"], "--snapshot cannot be used with several ranks, since"),
        ([*SMALL, "--trace=t.vtkhdf"], "rank 1: t.rank1.vtkhdf: already exists"),
        (["run", "saved.h5"], "ranks cannot share a snapshot"),
        (["catch", "yard.yaml", "--out=maps"], "`ombro catch` does not share its work"),
    ],
    ids=["collisions", "saving", "old part", "resuming", "catch"],
)
def test_what_cannot_be_done_is_refused_once_and_before_any_file(ombro, words, cause):
    (ombro.folder / "t.rank1.vtkhdf").write_text("old")
    if "saved.h5" in words:
        ombro(*SMALL, "--duration=0", "--snapshot=saved.h5")
    before = {path: path.read_bytes() for path in ombro.folder.iterdir()}
    out, err = mpirun(ombro, 2, *words, status=2)
    assert err.count(cause) == 1, err
    assert not out
    assert {path: path.read_bytes() for path in ombro.folder.iterdir()} == before


def test_ombro_alone_gives_each_process_its_own_work(ombro):
    out, _ = mpirun(ombro, 2, "--version", env={"OMBRO_ALONE": "1"})
    assert out == 2 * ombro("--version").stdout
    assert mpirun(ombro, 2, "--version", env={"OMBRO_ALONE": "0"})[0] == out[: len(out) // 2]


@pytest.mark.long
@pytest.mark.parametrize("variable", ["PMI_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_a_launcher_that_mpi_does_not_know_is_noticed(ombro, variable):
    err = ombro(*SMALL, status=2, env=MPI | {variable: "2"}).stderr
    assert "started as one of 2 ranks, but MPI finds 1" in err


def test_a_build_without_mpi_runs_alone_and_refuses_a_launcher(ombro):
    lib = ombro.folder / "lib"
    lib.mkdir()
    shutil.copy(ombro.path.parents[1] / "lib/libombro.so.0", lib)
    env = {"LD_LIBRARY_PATH": str(lib)}
    assert ombro.json(*SMALL, env=env | {"SLURM_NTASKS": "4"})["steps"] == 30
    out, err = mpirun(ombro, 2, *SMALL, status=2, env=env)
    assert "this build has no MPI" in err
    assert not out
