import json
import os
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import edgectx
from edgectx.core.results import Status
from edgectx.store import export
from edgectx.store.history import load_history
from edgectx.store.records import find_bench, find_record, import_record, result_of
from edgectx.store.schema import FORMAT_VERSION
from edgectx.store.store import open_store
from edgectx.util.paths import data_dir
from edgectx.util.textfile import MAX_TEXT_BYTES

HERE = Path(__file__).parent


def write_store(script):
    with closing(sqlite3.connect(data_dir() / "runs.sqlite")) as connection:
        connection.executescript(script)


def holds(now, then):
    """Fields may be added; none may go or change."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then) if isinstance(then, float) else then)


def require_whole(then):
    now = json.loads(json.dumps(edgectx.load_result("latest").to_json()))
    for row_now, row_then in zip(now["lengths"], then["lengths"], strict=True):
        # Memory during a length's questions is in the stored samples, and now counts toward its peak.
        if row_then.get("exams") and row_now["peak_memory_bytes"] != row_then["peak_memory_bytes"]:
            peaks = [
                sample.data.get("memory", {}).get("peak_bytes", 0) for sample in find_record("latest").samples
            ]
            assert row_then.pop("peak_memory_bytes") < row_now["peak_memory_bytes"] == max(peaks)
            assert row_then.pop("memory").keys() <= row_now["memory"].keys()
    assert holds(now, then)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_store_of_every_format_opens_whole(version):
    write_store((HERE / f"format-{version}.sql").read_text())
    then = json.loads((HERE / f"format-{version}.json").read_text())
    assert [run.run_id for run in edgectx.list_runs()] == [then["run_id"]]
    require_whole(then)


def test_a_store_of_format_2_keeps_its_bench_its_history_and_its_prompts():
    write_store((HERE / "format-2.sql").read_text())
    assert [(job.name, job.status) for job in find_bench("night-1").jobs] == [("lab/tiny", "pass")]
    (series,) = load_history(None, None, None)
    assert [point.max_context for point in series.points] == [1024]
    # Its stored point does not name them.
    assert "checks=needle_grid,cases" in series.setup
    record = find_record("latest")
    assert record.texts.keys() == {sample.data.get("prompt_sha256") for sample in record.samples} - {None} - {
        sample.data["prompt_sha256"] for sample in record.samples if sample.kind == "decoding"
    }


def test_an_older_store_s_points_and_summaries_are_derived_again_and_gain_the_decode_speed():
    write_store((HERE / "format-2.sql").read_text())
    write_store("""UPDATE runs SET summary = replace(summary, '"max_context":1024', '"max_context":9999')""")
    assert [run.max_context for run in edgectx.list_runs()] == [1024]
    with open_store() as store:
        (point,) = store.points().values()
    assert point.lengths[1024].decode_tps == pytest.approx(663.86, abs=0.01)


def test_a_store_of_a_later_format_is_left_alone():
    write_store(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(edgectx.InputError, match="Upgrade edgectx"):
        edgectx.list_runs()


def test_a_damaged_store_is_named_and_kept():
    (data_dir() / "runs.sqlite").write_text("not a database " * 100)
    with pytest.raises(edgectx.InputError, match="is damaged"):
        edgectx.list_runs()
    assert (data_dir() / "runs.sqlite").read_text().startswith("not a database")


@pytest.mark.parametrize("name", [*range(1, export.FORMAT_VERSION + 1), "1-questions"])
def test_an_export_of_every_format_opens_whole(name):
    file = HERE / f"export-{name}.json"
    import_record(file)
    assert import_record(file) == edgectx.load_result("latest")
    require_whole(json.loads(file.read_text())["result"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":99', "Upgrade edgectx"),
        ('"format":"edgectx run"', '"format":"other"', "not an exported run"),
        ('"samples":[', '"samples":[7,', "damaged at samples.0"),
        ('"logprobs"', '"renamed"', "damaged in its samples"),
        ('"samples":[', '"samples":', "not whole JSON"),
    ],
)
def test_a_damaged_export_is_named(tmp_path, old, new, message):
    (tmp_path / "run.json").write_text((HERE / "export-1.json").read_text().replace(old, new))
    with pytest.raises(edgectx.InputError, match=message):
        import_record(tmp_path / "run.json")
    assert edgectx.list_runs() == []


def test_an_id_that_is_used_again_is_the_latest_and_a_dead_host_s_run_is_interrupted():
    run = replace(find_record(str(HERE / "export-1.json")).run, status=Status.RUNNING)
    with open_store() as store:
        for day, run_id in enumerate("aba", 1):
            run = replace(run, run_id=run_id, started_at=f"2026-01-0{day}T01:00:00+00:00")
            store.save(run, result_of(export.Record(run, [])))
    assert edgectx.load_result("latest").run_id == "a"
    (series,) = load_history(None, None, None)
    assert [(each.run_id, each.context) for each in series.points] == [
        ("b", "interrupted"),
        ("a", "interrupted"),
    ]


def test_an_export_may_be_larger_than_a_user_s_text(tmp_path):
    (file := tmp_path / "run.json").write_bytes(b"%PDF-")
    os.truncate(file, MAX_TEXT_BYTES + 1)
    # Its content is looked at only once its size has passed.
    with pytest.raises(edgectx.InputError, match="is not a text file"):
        export.read_export(file)
