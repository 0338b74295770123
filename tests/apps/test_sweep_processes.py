"""`ombro sweep`: runs and ranks that work at once, fail or are killed."""

import json
import os
import signal

import pytest
import sweeps
from sweeps import (
    ENDLESS,
    STUDY,
    children_of,
    column,
    hold_run,
    rows_of,
    runs_of,
    sweep,
    table_of,
    under_way,
    wait_for,
    words_of,
)

# Fixtures.
yard = sweeps.yard
unbroken = sweeps.unbroken


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_sweep_that_is_killed_halfway_resumes_to_the_same_table(ombro, unbroken, number):
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=3) as process:
        wait_for(lambda: runs_of(process))
        process.send_signal(number)
        assert process.wait() == (1 if number == signal.SIGTERM else -number)
    assert set(column(ombro, "status")) <= {"done", "pending"}
    done = {path: path.stat().st_mtime_ns for path in ombro.folder.glob("s/runs/*/run.json")}
    assert 3 <= ombro.json("sweep", "s", "--jobs", 2)["done_before"] == len(done) < 8
    assert table_of(ombro) == unbroken
    assert {path: path.stat().st_mtime_ns for path in done} == done
    assert not list(ombro.folder.rglob(".ombro-*"))


@pytest.mark.long
def test_ranks_share_the_runs_and_may_be_killed(ombro, ranks, unbroken):
    with under_way(ranks(3).start(*STUDY, "--out", "s"), runs_ended=2) as launcher:
        os.kill(children_of(launcher)[-1], signal.SIGKILL)
        assert launcher.wait() != 0
    result = ranks(2)(*STUDY, "--out", "s", "--json")
    done_before = json.loads(result.stdout)["done_before"]
    assert 0 < done_before < 8
    assert result.stderr.count(" took ") == 8 - done_before
    assert table_of(ombro) == unbroken
    assert ranks(2)(*STUDY, "--out", "s", "--seeds", 0, status=2).stderr.count("--seeds is") == 1


def test_a_run_that_is_killed_costs_only_itself_and_is_tried_again(ombro, unbroken):
    with under_way(ombro.start(*STUDY, "--out", "s"), runs_ended=0) as process:
        os.kill(hold_run(process), signal.SIGKILL)
        assert process.wait() == 1
    [failed] = [row for row in rows_of(ombro) if row["status"] != "done"]
    assert (failed["status"], failed["state_hash"], failed["water_m3.entered"]) == (
        "failed",
        "",
        "",
    )
    assert "signal 9" in failed["error"]
    assert ombro.json(*STUDY, "--out", "s")["done_before"] == 7
    assert table_of(ombro) == unbroken


def test_values_that_fail_only_together_fail_their_runs(ombro):
    sizes = ("--vary", "rain.min_diameter_mm=0.5,3", "--vary", "rain.max_diameter_mm=2,5")
    assert "seed=1 failed: rain.min_diameter_mm leaves" in sweep(ombro, *sizes, status=1).stderr
    assert column(ombro, "status") == ["done", "done", "failed", "done"]
    assert column(ombro, "error")[2].startswith(
        "rain.min_diameter_mm leaves no sizes between 3 and 2"
    )


def test_a_second_process_is_kept_out_and_no_run_outlives_its_sweep(ombro):
    with under_way(ombro.start(*ENDLESS), runs_ended=1) as process:
        [run] = wait_for(lambda: runs_of(process))
        assert "another run is writing a sweep" in ombro(*ENDLESS, "--force", status=2).stderr
        wait_for(lambda: column(ombro, "status") == ["done", "pending"])
    wait_for(lambda: "--save-scene" not in words_of(run))


def test_jobs_run_at_once_on_their_devices(ombro):
    words = (*ENDLESS, "--seeds", 2, "--backend", "cpu", "--device", "0,3")
    with under_way(ombro.start(*words), runs_ended=2) as process:
        wait_for(lambda: len(runs_of(process)) == 2)
        commands = [words_of(run) for run in runs_of(process)]
    assert {words[words.index("--device") + 1] for words in commands} == {"0", "3"}
