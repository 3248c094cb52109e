from contextlib import closing
from dataclasses import replace

import pytest

import edgectx
from edgectx.core.results import Status
from edgectx.report.bench import bench_sentence, job_notes, job_rows
from edgectx.report.overview import render_overview
from edgectx.run.request import make_request
from edgectx.search.changes import changes
from edgectx.search.points import TrendPoint
from edgectx.search.trends import arrange
from edgectx.store.bench import BenchResult, JobResult
from edgectx.store.store import open_store
from edgectx.workflows.bench.jobs import conclude, make_order
from edgectx.workflows.bench.suite import load_suite
from tests.support.simulated import Simulated, seconds
from tests.support.standin import StandIn

JOB = JobResult(board="a", model="m", settings="", required=2048)
GATE = {"require": 2048, "board": "local", "max_ttft": "none"}


def bench_of(*jobs):
    return BenchResult(bench_id="b", suite="s", started_at="", status=Status.COMPLETED, jobs=list(jobs))


@pytest.mark.parametrize("flags", [GATE | {"require": 512}, {}])
def test_a_requirement_is_not_met_with_no_quality_check_by_a_gate_or_by_a_run(
    tiny, flags, tmp_path, write_profile
):
    # Too short to score, and a user's file holds no needles.
    (prompt := tmp_path / "short.txt").write_text("The pump stops.")
    kind, entry = edgectx.GateOptions if flags else edgectx.Options, replace(JOB, required=512)
    with closing(StandIn(tiny)) as server:
        board = write_profile(f'address = "{server.url}"\nserver.url = "{server.url}"\n')
        options = kind(**flags | {"model": tiny, "prompt": [prompt], "board": board})
        job = conclude(entry, edgectx.measure(options))
        assert job.status == "error"
        assert job.reason.startswith("no quality check could be measured (perplexity: ")
        assert conclude(entry, edgectx.measure(replace(options, checks="none"))).status == "pass"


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
    assert bench_sentence(bench_of(one)) == "Bench: PASS: 1 pass on a."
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


def test_the_board_whose_figure_moved_furthest_comes_first_after_those_that_did_not_pass(tiny):
    def job(board, status="pass", **fault):
        then, now = (Simulated(**each).measure(tiny, "r", checks="none", **GATE) for each in ({}, fault))
        moved = changes(TrendPoint.of(then), TrendPoint.of(now))
        return replace(conclude(JOB, now), board=board, changes=moved, status=status)

    jobs = [job("same"), job("faster", slowdowns=(0.1,)), job("slower", slowdowns=(1.4,))]
    bench = bench_of(*jobs, job("tripled", extra_bytes=1200 * 2**20))
    assert [row["board"] for row in job_rows(bench)] == ["tripled", "slower", "same", "faster"]
    assert bench_sentence(bench).startswith(
        "Bench: PASS: 4 pass, but 2 jobs got worse; the worst board is tripled (pass, context 2048, memory at"
    )
    assert bench_of(*bench.jobs, job("dead", "error")).boards[0].board == "dead"


def test_a_bench_shows_decode_speed_with_its_trend_and_names_a_disturbed_timing(tiny):
    results = [Simulated().measure(tiny, run_id, checks="none", **GATE) for run_id in ("then", "now")]
    results[1].lengths[0].decode_tps, results[1].lengths[0].conditions["disturbance"] = 2.5, "ffmpeg took 60%"
    bench = bench_of(conclude(JOB, results[1]))
    assert job_rows(bench)[0]["tok/s"] == "2.5"
    page = render_overview(bench, {}, arrange(map(TrendPoint.of, results), None))
    assert "10.0 tokens/s to 2.5 tokens/s, over 2 runs" in page
    assert "a/m: the timing was disturbed: ffmpeg took 60%." in page


def test_a_suite_sets_the_decode_tolerance(tiny, write_profile):
    keys = 'board = "local"\nrequire = 512\nmax_ttft = "none"\ndecode_tolerance = 0.5'
    (job,) = load_suite(write_profile(f'[boards.a]\n{keys}\n[models.m]\nmodel = "{tiny}"')).jobs
    assert make_request(make_order(job, "b").options).settings.tolerances["decode_tolerance"] == 0.5


def test_a_bench_says_what_a_passing_job_did_not_check(tiny):
    result = Simulated().measure(tiny, "r", checks="none", **GATE)
    assert job_notes({"a/m": result}) == ["a/m: not checked: perplexity, needle and fidelity."]
