from dataclasses import replace

import pytest

import edgectx
from edgectx.bench.jobs import conclude
from edgectx.report.bench import bench_sentence, job_rows
from edgectx.samples import Status
from edgectx.store.store import open_store
from edgectx.trends.bench import BenchResult, JobResult
from tests.support.simulated import Simulated, seconds

JOB = JobResult(board="a", model="m", settings="", required=2048)
GATE = {"require": 2048, "board": "local", "max_ttft": "none"}


def bench_of(*jobs):
    return BenchResult(bench_id="b", suite="s", started_at="", status=Status.COMPLETED, jobs=list(jobs))


@pytest.mark.parametrize("flags", [GATE, {"lengths": "2k,3k"}])
def test_a_requirement_is_not_met_with_no_quality_check_by_a_gate_or_by_a_run(tiny, flags):
    job = conclude(JOB, Simulated(finds_needles=False).measure(tiny, language="zh", **flags))
    assert job.status == "error"
    assert job.reason.startswith("no quality check could be measured (perplexity: ")
    assert conclude(JOB, Simulated().measure(tiny, checks="none", **flags)).status == "pass"


@pytest.mark.parametrize(
    ("max_ttft", "status", "ttft"),
    [("none", "pass", "23.8 s"), (seconds(1900), "fail", "23.8 s"), (seconds(600), "fail", "over limit")],
)
def test_the_table_gives_the_ttft_that_decided(tiny, max_ttft, status, ttft):
    job = conclude(JOB, Simulated().measure(tiny, "r", checks="none", **GATE | {"max_ttft": max_ttft}))
    (row,) = job_rows(bench_of(job))
    assert (job.status, row["at"], row["TTFT"]) == (status, "2048", ttft)


def test_the_sentence_names_a_worst_board_only_among_several_and_counts_jobs_with_no_baseline():
    one, other = replace(JOB, status="pass", baseline="then/a/m"), replace(JOB, status="pass", board="b")
    assert bench_sentence(bench_of(one)) == "Bench: PASS: 1 pass; on a."
    assert bench_sentence(bench_of(one, other)).endswith(
        "worst board is a (pass); 1 passed with no baseline."
    )


def test_a_bench_in_which_none_of_the_jobs_passed_is_no_baseline(tiny, write_profile):
    with open_store() as store:
        store.save_bench(bench_of(replace(JOB, status="error"), replace(JOB, status="pass", board="other")))
    suite = write_profile(
        f'[boards.a]\nboard = "local"\nrequire = 512\nmax_ttft = "none"\n[models.m]\nmodel = "{tiny}"'
    )
    with pytest.raises(edgectx.InputError, match="no job of this suite passed in the bench b"):
        edgectx.run_bench(suite, edgectx.BenchOptions(baseline="b"))
