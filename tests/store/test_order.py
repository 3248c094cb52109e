"""The newest run is the last one measured, whatever the clock says."""

from dataclasses import replace
from pathlib import Path

import pytest

import edgectx
from edgectx.core.results import Status
from edgectx.store.export import write_export
from edgectx.store.history import load_history
from edgectx.store.records import find_record, import_record, result_of
from edgectx.store.store import open_store


@pytest.fixture
def add(tmp_path):
    record = find_record(str(Path(__file__).with_name("export-1.json")))

    def add(run_id, year, imported=False):
        run = replace(record.run, run_id=run_id, started_at=f"{year}-01-01T00:00:00+00:00")
        if imported:
            write_export(file := tmp_path / run_id, dated := replace(record, run=run), result_of(dated))
            import_record(file)
        else:
            run = replace(run, status=Status.ERROR)
            with open_store() as store:
                store.save(run, result_of(replace(record, run=run)))

    return add


def oldest_first():
    (series,) = load_history(None, None, None)
    order = [point.run_id for point in series.points]
    assert [run.run_id for run in edgectx.list_runs()] == order[::-1]
    assert edgectx.load_result("latest").run_id == order[-1]
    return "".join(order)


@pytest.mark.planted("the host's clock is set back between a pass and a failure")
def test_latest_is_the_failure_that_was_measured_after_the_clock_was_set_back(tiny, monkeypatch):
    gate = {
        "model": tiny,
        "board": "local",
        "require": 256,
        "max_ttft": "none",
        "checks": "none",
        "threads": 1,
    }
    assert edgectx.measure(edgectx.GateOptions(**gate)).exit_code == 0
    monkeypatch.setattr("edgectx.run.session.timestamp", lambda: "2001-01-01T00:00:00+00:00")
    edgectx.measure(edgectx.GateOptions(**gate, max_kv="1KiB"))
    latest = edgectx.load_result("latest")
    assert (latest.started_at[:4], latest.exit_code, latest.verdict.limited_by) == ("2001", 1, ["kv"])


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        pytest.param("a2020 b2010 c2015", "abc", id="the clock is set back"),
        pytest.param("a2010 b2020 a2010", "ba", id="a run is resumed"),
        pytest.param("a2010 c2020 B2015", "aBc", id="an import goes by its date"),
        pytest.param("a2010 B2015", "aB", id="and may be the newest"),
        pytest.param("C2020 A2010 B2015 d2001", "ABCd", id="imports in any order"),
        pytest.param("a2015 c2001 B2020", "aBc", id="but not after a clock that was set back"),
        pytest.param("c2020 A2998 B2999", "ABc", id="nor with a date that is still to come"),
    ],
)
def test_runs_are_in_the_order_of_measuring_and_imported_ones_in_capitals_by_their_date(add, runs, expected):
    for run in runs.split():
        add(run[0], run[1:], imported=run[0].isupper())
    assert oldest_first() == expected
