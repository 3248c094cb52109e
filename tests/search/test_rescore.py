import pytest

import edgectx
from edgectx.options import LimitOptions
from edgectx.report.sentence import sentence
from edgectx.workflows.rescore import rescore
from tests.support.cli import edgectx as command
from tests.support.simulated import MIB, Simulated, kv_bytes, peak_bytes, seconds


@pytest.fixture
def rescored(tiny, tmp_path):
    def measure_then_rescore(before, **after):
        Simulated().measure(tiny, export=tmp_path / "run.json", **before)
        return rescore(str(tmp_path / "run.json"), LimitOptions(**after), "again")

    return measure_then_rescore


def test_a_tighter_limit_lowers_a_cold_run_s_verdict_and_names_the_old_run(rescored):
    result = rescored({"cold": True}, max_ttft=seconds(5000))
    assert (result.verdict.max_context, result.verdict.limited_by, result.exit_code) == (4096, ["ttft"], 0)
    assert edgectx.load_result("again") == result
    assert result.rescored_from == "earlier"


@pytest.mark.parametrize("limit", [{"max_ttft": seconds(5000)}, {"max_memory": peak_bytes(512, 0)}])
def test_a_length_that_was_only_read_off_a_shared_pass_is_no_verdict(rescored, limit):
    result = rescored({}, **limit)
    assert result.verdict.max_context is None
    assert (result.verdict.unconfirmed, result.exit_code) == ((4096, 3) if "max_ttft" in limit else (None, 1))


def test_a_prompt_that_the_old_limit_stopped_neither_passes_nor_fails(rescored):
    result = rescored({"max_ttft": seconds(5000), "cold": True, "no_refine": True}, max_ttft=seconds(7000))
    assert [row.status for row in result.lengths] == ["pass", "pass", "not_run"]
    assert (result.verdict.max_context, result.verdict.at_least) == (4096, True)


@pytest.mark.planted("a looser limit is applied to lengths that were never tried")
@pytest.mark.parametrize("figure", ["kv", "memory"])
def test_under_a_looser_limit_the_old_verdict_is_only_a_lower_bound(rescored, figure):
    size = {"kv": kv_bytes, "memory": lambda length: peak_bytes(length, length)}[figure]
    result = rescored({f"max_{figure}": size(1600)}, **{f"max_{figure}": size(2600)})
    assert (result.verdict.max_context, result.verdict.at_least) == (1536, True)
    assert "at least 1536" in sentence(result)


def test_under_the_same_limit_a_refined_verdict_stays_exact(rescored):
    verdict = rescored({"max_kv": kv_bytes(1600)}, max_kv=kv_bytes(1600)).verdict
    assert (verdict.max_context, verdict.at_least) == (1536, False)


GATE = {"board": "local", "require": "4k", "max_ttft": "none"}


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        ({}, {"max_ttft": seconds(4096) * 2}, 0),
        ({}, {"max_ttft": seconds(4096) / 2}, 1),
        ({}, {"max_kv": kv_bytes(4096) - MIB}, 1),
        # One timing does not decide a marginal result.
        ({}, {"max_ttft": seconds(4096) * 1.05}, 3),
        ({"max_kv": kv_bytes(3000)}, {"max_kv": "none"}, 3),
    ],
)
def test_a_rescored_gate_passes_only_on_what_a_gate_would_have_measured(rescored, before, after, code):
    assert rescored(GATE | before, **after).exit_code == code


def test_the_command_keeps_the_old_run_and_takes_no_id_that_is_in_use(tiny, tmp_path):
    Simulated().measure(tiny, export=tmp_path / "run.json", cold=True)
    command("import", tmp_path / "run.json")
    assert command("rescore", "earlier", "--max-kv", "1KiB", "--json", code=1).verdict["limited_by"] == ["kv"]
    assert "exists" in command("rescore", "latest", "--run-id", "earlier", code=2).stderr
    assert edgectx.load_result("earlier").verdict.max_context == 8192
