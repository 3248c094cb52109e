"""What the terminal, Markdown, JUnit and the charts say of a result."""

import os
import pty
import subprocess
import sys
from dataclasses import replace

import pytest
from junitparser import Failure, JUnitXml, Skipped

from edgectx.core.index import SampleIndex
from edgectx.core.results import Cost
from edgectx.metrics import free, memory, ttft
from edgectx.report.bench import job_notes
from edgectx.report.charts import figure_line
from edgectx.report.headroom import deciding_row, headroom
from edgectx.report.junit import render_junit
from edgectx.report.markdown import render_markdown
from edgectx.report.rows import length_rows
from edgectx.report.text import render
from edgectx.report.timeline import peak_memory_mib
from edgectx.store.records import find_record, result_of
from tests.support.cli import run
from tests.support.simulated import MIB, Simulated, gate

ADVICE = [
    {"text": "Forecast: a q8_0 cache would fit 6144 tokens.", "command": "edgectx tune --require 6k " * 9},
    {"text": "Forecast: so would a smaller model."},
]
CHANGES = ["The case <fan> was added.", "The system message has changed."]


def cases_of(result):
    (suite,) = JUnitXml.fromstring(render_junit(result))
    return {case.name: next(iter(case.result), None) for case in suite}


def room_of(result):
    return {
        each.figure: (each.measured, each.left, each.state) for each in headroom(result, deciding_row(result))
    }


@pytest.fixture
def passed(tiny):
    return gate(Simulated(), tiny, require="2k", checks="none", max_ttft="30s", min_decode="4")


@pytest.fixture
def advised(passed):
    verdict = replace(passed.verdict, advice=ADVICE, baseline="1.4", baseline_changes=CHANGES)
    cost = Cost(prefill_tokens=1984, host_prefill_tokens=52000)
    return replace(passed, run_id="my run", verdict=verdict, cost=cost, notes=["The host answered."])


def test_memory_tables_wait_for_verbose(passed):
    tables = ("file-backed", "KV, forecast", "headroom")
    assert not any(words in render(passed) for words in tables)
    assert all(words in render(passed, verbose=True) for words in tables)


def test_a_terminal_ends_with_the_verdict_and_then_what_to_do(advised):
    *_, verdict, steps = render(advised, width=70).split("\n\n")
    assert verdict.splitlines()[:2] == [
        "Gate: PASS: 2048 tokens work on local (TTFT 23.8 s).",
        "  No regression from 1.4 in what the two runs have in common.",
    ]
    assert max(map(len, verdict.splitlines())) <= 70
    assert steps.splitlines()[:4] == [
        "What to do next:",
        f"  - {ADVICE[0]['text']}",
        f"      {ADVICE[0]['command']}",
        f"  - {ADVICE[1]['text']}",
    ]
    assert steps.endswith("edgectx report 'my run' --out report.html")


def test_a_log_ends_with_the_whole_verdict_in_one_line(advised):
    warned = replace(advised, verdict=replace(advised.verdict, warnings=["one\ntwo"]))
    *above, last = render(warned).splitlines()
    assert last.startswith("Gate: PASS: 2048 tokens work on local (TTFT 23.8 s); no regression from 1.4")
    assert last.endswith("no limit was set on KV size, free memory or peak memory. Warning: one two.")
    assert f"  - {ADVICE[0]['text']}" in above


def test_changes_advice_and_who_answered_are_in_each_format(advised):
    summary = render_markdown(advised)
    for text in (render(advised), summary.replace("\\", "")):
        said = (*CHANGES, ADVICE[0]["command"], ADVICE[1]["text"], "The host answered.", "and 52,000 in its")
        assert all(words in text for words in said)
    assert "<fan>" not in summary
    changed = cases_of(advised)["baseline changes"]
    assert (type(changed), changed.text.splitlines()) == (Skipped, CHANGES)
    assert "in its place" not in render(replace(advised, cost=Cost(prefill_tokens=1984)))
    assert job_notes({"a/m": advised, "b/m": advised}) == [
        "a/m, b/m: The host answered.",
        "a/m, b/m: not checked: perplexity, needle and fidelity.",
    ]


@pytest.mark.planted("a regressed figure is green in JUnit")
def test_a_regressed_figure_fails_its_own_case_with_or_without_a_limit(tiny, tmp_path):
    flags = {"require": "2k", "checks": "perplexity"}
    gate(Simulated(), tiny, **flags, export=tmp_path / "old.json")
    result = gate(Simulated(loss=1.4, decode_tps=(2.0,)), tiny, **flags, baseline=tmp_path / "old.json")
    cases = cases_of(result)
    assert {name for name, outcome in cases.items() if type(outcome) is Failure} == {
        *("gate", "baseline", "2048 perplexity", "2048 decode")
    }
    assert (result.exit_code, cases["2048 perplexity"].message) == (
        1,
        "perplexity at 2048 went from 2.718 to 4.055",
    )
    assert length_rows(result)[0]["result"] == "REGRESSED: decode speed, perplexity"
    assert room_of(result)["perplexity against the baseline"] == ("4.055", "regressed", "fail")


def test_a_length_with_figures_is_not_called_not_run(tiny):
    result = gate(Simulated(task=2048), tiny, checks="niah_single_1", samples=2)
    assert (result.lengths[1].status, result.lengths[1].ttft_s > 0) == ("not_run", True)
    assert length_rows(result)[1]["result"] == "partly measured"
    beyond = Simulated().measure(tiny, lengths="2k,16k", checks="none", no_refine=True)
    assert length_rows(beyond)[-1]["result"] == "not run"


def test_headroom_goes_the_way_of_each_limit(passed):
    assert room_of(passed) == {
        "TTFT": ("23.8 s", "6.22 s spare (20%)", "pass"),
        "decode speed": ("10.0 tokens/s", "6.0 tokens/s spare (150%)", "pass"),
    }


def test_headroom_has_the_figures_that_a_check_holds_to_a_line(passed):
    (row,) = passed.lengths
    row.more |= {"slots_ttft_s": 29.0, "reference_kl": 0.25, "reference": {"lower_bound": False}}
    exams = {"exams": {"slots": {"users": 2}, "reference": {}}}
    settings = passed.settings | {"slots": 2, "tasks": ["slots"]}
    room = room_of(replace(passed, prompts=passed.prompts | exams, settings=settings))
    assert room["TTFT with every slot busy"] == ("29.0 s", "1.00 s spare (3%)", "pass")
    assert room["KL from the reference"] == ("0.25", "0.25 spare (50%)", "pass")


@pytest.mark.planted("the memory of a prompt that was stopped is shown as within its limit")
def test_a_bound_is_no_measurement(tiny):
    result = gate(Simulated(), tiny, require="2k", checks="none", max_memory="1GiB", min_free="3600MiB")
    assert (result.exit_code, result.verdict.limited_by) == (1, ["free"])
    assert room_of(result) == {
        "free memory": ("at most 3532.0 MiB", "68.0 MiB short", "fail"),
        "peak memory": ("at least 564.0 MiB", "unknown", "unknown"),
    }
    assert type(cases_of(result)["2048 memory"]) is Skipped
    assert (figure_line(free.METRIC, result).points, figure_line(free.METRIC, result).bounds_label) == (
        [],
        "at most",
    )


def test_a_chart_joins_only_what_was_measured(tiny):
    result = Simulated().measure(tiny, checks="none", max_memory="640MiB")
    line = figure_line(memory.METRIC, result)
    assert [length for length, _ in line.points] == [result.verdict.max_context]
    assert (line.limit, line.bounds[0][0]) == (640, result.verdict.fails_at)
    stopped = figure_line(ttft.METRIC, gate(Simulated(), tiny, checks="none", max_ttft="30s"))
    assert (len(stopped.points), stopped.bounds) == (1, [(4096, 30)])


def test_memory_over_time_is_the_figure_that_the_limit_is_held_against(tiny, tmp_path):
    board = Simulated(gpu_bytes=900 * MIB)
    board.measure(tiny, lengths="2k", checks="perplexity", gpu_layers=1, export=tmp_path / "run.json")
    record = find_record(str(tmp_path / "run.json"))
    for sample in record.samples:
        sample.data["trace"] = [[1.0, 9999, 100, None]]
    drawn = peak_memory_mib(SampleIndex(record.run.settings, record.run.plan, tuple(record.samples)))
    highest = max(size for _, size in drawn if size > 0)
    assert highest == result_of(record).lengths[0].peak_memory_bytes / MIB > 900


@pytest.mark.slow
def test_run_writes_its_files_and_a_real_terminal_gets_the_next_steps_last(tiny, tmp_path):
    page, junit = tmp_path / "run.html", tmp_path / "run.xml"
    run(tiny, "512", "--threads", 1, "--html", page, "--junit", junit, "--run-id", "mine")
    assert "<h1>At least 512 tokens</h1>" in page.read_text()
    assert (JUnitXml.fromfile(str(junit)).tests, JUnitXml.fromfile(str(junit)).errors) == (2, 0)
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        subprocess.run([sys.executable, "-m", "edgectx", "show", "latest"], stdout=terminal, check=True)
        shown = os.read(screen.fileno(), 4096).decode()
    assert shown.index("Verdict: ") < shown.index("edgectx report mine --out report.html")
    run(tiny, "nonsense", "--html", page, "--junit", junit, code=2)
    assert ("No verdict" in page.read_text(), JUnitXml.fromfile(str(junit)).errors) == (True, 1)
