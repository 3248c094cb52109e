
import pytest

from edgectx.bench.jobs import conclude
from edgectx.samples import Status
from edgectx.trends.bench import BenchResult, JobResult
from tests.support.simulated import Simulated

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
