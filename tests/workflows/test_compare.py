import pytest

from edgectx.report.choices import render_choices_page
from edgectx.workflows.compare import compare_runs
from tests.support.cli import edgectx
from tests.support.simulated import MIB, Simulated


@pytest.fixture
def export(smol, tmp_path):
    def measure(name, lengths="2k", **board):
        Simulated(**board).measure(smol, lengths=lengths, export=tmp_path / name)
        return str(tmp_path / name)

    return measure


def test_each_run_is_held_against_the_first_and_the_unbeaten_are_marked(export):
    runs = [
        export("first"),
        export("smaller and worse", extra_bytes=-200 * MIB, loss=1.1),
        export("only slower", slowdowns=(1.5,)),
        export("smallest, and fails", extra_bytes=-400 * MIB, needle=2000),
    ]
    found = compare_runs(runs)
    assert (found["context"], found["axes"]) == (2048, ["perplexity", "memory", "ttft"])
    assert [run["unbeaten"] for run in found["runs"]] == [True, True, False, False]
    smaller, slower = ({each["name"]: each for each in run["differences"]} for run in found["runs"][1:3])
    assert smaller["perplexity"]["percent_interval"] == pytest.approx((10.517, 10.517), abs=0.01)
    assert [smaller[name]["judgement"] for name in ("perplexity", "memory", "needle")] == [
        "worse",
        "better",
        "same",
    ]
    assert (slower["ttft"]["percent"], slower["ttft"]["percent_interval"]) == (pytest.approx(50), None)
    assert slower["ttft"]["judgement"] == "worse"
    assert render_choices_page(found).count("<svg") == 2


def test_runs_with_no_length_in_common_and_a_lone_run_are_told_so(export):
    runs = [export("short"), export("long", "4k"), export("longer", "6k")]
    assert "no timed length in common" in edgectx("compare", *runs).stdout
    assert "from 2 to 26 runs" in edgectx("compare", runs[0], code=2).stderr
