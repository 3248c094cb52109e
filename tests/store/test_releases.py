"""What each release stored still opens whole. scripts/make_fixtures.py writes the files."""

import json
from pathlib import Path

import pytest

import edgectx
from edgectx.run.baseline import load_baseline
from edgectx.store.history import load_history
from edgectx.store.records import find_bench, find_record, import_record
from edgectx.workflows.compare import compare_runs
from edgectx.workflows.reports import render_result
from tests.store.test_store import holds, write_store

RELEASES = sorted((Path(__file__).parent / "releases").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def stored(release):
    write_store((release / "store.sql").read_text("utf-8"))
    return json.loads((release / "results.json").read_text())


def as_json(result):
    return json.loads(json.dumps(result.to_json()))


def test_its_runs_and_benches_give_the_results_that_they_did(stored):
    assert [run.run_id for run in edgectx.list_runs()] == list(stored["runs"])
    for run_id, then in stored["runs"].items():
        assert holds(as_json(edgectx.load_result(run_id)), then), run_id
    for bench_id, then in stored["benches"].items():
        assert holds(as_json(find_bench(bench_id)), then), bench_id


def test_it_has_every_kind_of_run_with_its_prompts(stored):
    rows = {run_id: edgectx.load_result(run_id).lengths[0] for run_id in stored["runs"]}
    assert (rows["run"].status, rows["failed"].failed) == ("pass", ["perplexity", "needle"])
    assert (rows["conversation"].get("chat")["turns"] > 1, rows["images"].get("images")["count"]) == (True, 1)
    assert [len(rows["gate"].exams[name]["each"]) for name in ("cases", "refusal")] == [2, 1]
    assert all(row.prompt_sha256 in find_record(run_id).texts for run_id, row in rows.items())


def test_its_runs_have_their_reports_their_history_and_their_changes(stored):
    for run_id in stored["runs"]:
        for kind in ("markdown", "junit", "csv"):
            assert run_id.encode() in render_result(kind, edgectx.load_result(run_id), find_record(run_id))
    series = load_history(None, None, None)
    assert {point.run_id for each in series for point in each.points} == stored["runs"].keys()
    changes = compare_runs(["baseline", "gate"])["runs"][1]["input_changes"]
    assert changes[:2] == ["The system prompt has changed.", '1 case was added: "风扇的功率是多少？".']
    assert changes in [each.input_changes.get("gate") for each in series]


def test_its_export_opens_is_a_baseline_and_can_be_imported(release):
    then = json.loads((file := release / "export.json").read_text())["result"]
    assert holds(as_json(load_baseline(str(file))), then)
    assert import_record(file) == edgectx.load_result(then["run_id"])
