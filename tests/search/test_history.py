from dataclasses import replace

import pytest

from edgectx.core.figures import Figures
from edgectx.core.results import Status
from edgectx.report.history import render_history
from edgectx.search.changes import changes
from edgectx.search.points import TrendPoint
from edgectx.search.trends import arrange, find_steps
from tests.support.simulated import Simulated


def point(night=0, ttft_s=10.0, **fields):
    usual = {
        "run_id": f"r{night}",
        "started_at": f"2026-01-{night + 1:02}T01:00:00",
        "status": Status.COMPLETED,
    }
    usual |= {"board": "pi", "address": "ssh://pi", "model": "m.gguf", "setup": "", "firmware": "1.4"}
    usual |= {"versions": {"runtime": "a"}, "max_context": 4096, "at_least": True, "fails_at": None}
    usual |= {"limited_by": [], "lengths": {4096: Figures(ttft_s, 2**20, 2**30, 20.0, 0.9)}}
    return TrendPoint(**usual | fields)


def nights(*timings):
    return [point(night, ttft_s) for night, ttft_s in enumerate(timings)]


def test_a_step_is_put_at_the_firmware_that_brought_it():
    points = nights(10, 11, 9.5, 10) + [point(night, 15, firmware="1.5") for night in (4, 5, 6)]
    (step,) = find_steps(points)
    assert (step.run_id, step.change.worse, step.confirmed) == ("r4", True, True)
    assert "TTFT at 4096 went from 10.0 s to 15.0 s, with firmware 1.5 (was 1.4)." in render_history(
        arrange(points, 2)
    )


@pytest.mark.parametrize(
    ("timings", "expected"),
    [
        ((10, 12, 9.5, 11, 10), []),
        ((10, 10, 20, 10, 10), []),
        ((10, 10, 10, 20), [("r3", True, False)]),
        ((10, 10, 20, 20, 10, 10), [("r2", True, True), ("r4", False, True)]),
    ],
)
def test_noise_and_one_odd_night_are_no_step(timings, expected):
    assert [(s.run_id, s.change.worse, s.confirmed) for s in find_steps(nights(*timings))] == expected


def test_a_night_that_could_not_be_measured_neither_makes_nor_hides_a_step():
    points = nights(10, 10, 20, 99, 20)
    points[3] = replace(points[3], status=Status.ERROR, max_context=None)
    assert [step.run_id for step in find_steps(points)] == ["r2"]


@pytest.mark.parametrize(
    ("then", "now", "worse"),
    [
        # A shorter gate did not look at the longer length.
        ((8192, None), (4096, None), []),
        ((4096, None), (None, 4096), [True]),
        ((None, 4096), (4096, None), [False]),
        ((5120, 5376), (4864, 5120), []),
        ((5120, 5376), (3072, 3328), [True]),
    ],
)
def test_context_has_changed_only_at_a_length_that_both_runs_decided(then, now, worse):
    one, other = (point(max_context=most, fails_at=fails, at_least=not fails) for most, fails in (then, now))
    assert [change.worse for change in changes(one, other)] == worse


def test_other_set_ups_and_rescored_runs_stay_out_of_a_series():
    points = [point(0), point(1, 40, setup="cache_type_k=q8_0"), point(2, 99, rescored=True), point(3)]
    assert [(series.runs, series.steps) for series in arrange(points, None)] == [(2, []), (1, [])]


def test_a_fall_in_a_task_s_or_the_cases_score_is_a_step():
    points = [
        point(night, lengths={4096: Figures(10.0, 2**20, 2**30, 20.0, 0.9, {"cases": score, "vt": 0.9})})
        for night, score in enumerate((0.9, 0.85, 0.9, 0.6, 0.6))
    ]
    (step,) = find_steps(points)
    assert (step.run_id, step.change.worse) == ("r3", True)
    assert step.change.detail == "cases at 4096 went from 0.90 to 0.60"


def test_runs_with_other_checks_are_another_series(tiny):
    result = Simulated().measure(tiny, "r", lengths="512", checks="none")
    points = [
        TrendPoint.of(replace(result, settings=result.settings | {"checks": checks, "tasks": tasks}))
        for checks, tasks in (([], []), (["perplexity", "needle"], []), (["needle"], ["vt"]), ([], []))
    ]
    found = [(series.setup, series.runs) for series in arrange(points, None)]
    assert found == [("", 1), ("checks=needle,vt", 1), ("checks=none", 2)]


def test_long_firmware_names_and_run_ids_can_be_told_apart():
    name = "Debian GNU/Linux 12 (bookworm), Linux 6.6.{}"
    ids = {31: "release/1.4", 51: "night-2/pi/small"}
    points = [point(firmware=name.format(kernel), run_id=run_id) for kernel, run_id in ids.items()]
    lines = render_history(arrange(points, None)).splitlines()
    assert [line.split()[2:4] for line in lines[3:5]] == [["release/1.4", "#1"], ["night-2", "#2"]]
    assert lines[5:] == [f"Firmware #1: {name.format(31)}", f"Firmware #2: {name.format(51)}"]


BUSY = "ffmpeg took 60% of the engine's processors"


def timed(night, ttft_s=10.0, decode_tps=600.0, disturbance=None):
    figures = Figures(ttft_s, 2**20, 2**30, 20.0, 0.9, decode_tps=decode_tps, disturbance=disturbance)
    return point(night, lengths={4096: figures})


def test_decode_speed_has_a_column_and_a_step():
    points = [timed(night, decode_tps=tps) for night, tps in enumerate((599, 610, 450, 590, 32, 32))]
    (step,) = find_steps(points)
    assert (step.run_id, step.change.name, step.change.worse) == ("r4", "decode", True)
    lines = render_history(arrange(points, None)).splitlines()
    assert ("tok/s" in lines[1], "599.0" in lines[3]) == (True, True)
    assert "decode at 4096 went from 594.5 tokens/s to 32.0 tokens/s" in lines[-1]


@pytest.mark.parametrize(("now", "worse"), [(71, []), (69, [True]), (142, []), (144, [False])])
def test_decode_speed_has_changed_where_a_gate_would_say_so(now, worse):
    assert [change.worse for change in changes(timed(0, decode_tps=100), timed(1, decode_tps=now))] == worse


def test_a_disturbed_timing_is_named_in_its_row_and_in_a_step_on_either_side():
    busy = [timed(night, 50, 100, BUSY) for night in (2, 3)]
    points = [timed(0), timed(1), *busy, timed(4), timed(5)]
    steps = [(step.change.name, step.change.disturbance) for step in find_steps(points)]
    assert steps == [
        (name, f"{side} was disturbed: {BUSY}")
        for side in ("the timing", "the earlier timing")
        for name in ("TTFT", "decode")
    ]
    text = render_history(arrange(points, None))
    assert f"Disturbed in run r2: {BUSY}." in text
    assert f"to 50.0 s (the timing was disturbed: {BUSY})" in text


def test_a_disturbed_timing_neither_confirms_a_step_nor_moves_the_level():
    (step,) = find_steps([timed(0), timed(1, 20), timed(2, 20, disturbance=BUSY)])
    assert (step.confirmed, BUSY in step.change.detail) == (False, True)
    crept = [timed(0), *(timed(night, 12.9, disturbance=BUSY) for night in (1, 2, 3)), timed(4, 14)]
    assert [step.change.detail for step in find_steps(crept)] == ["TTFT at 4096 went from 10.0 s to 14.0 s"]


def test_a_context_that_a_disturbed_timing_cut_short_names_the_process(tiny):
    flags = {"lengths": "1k,2k", "checks": "none", "no_refine": True}
    then, now = (Simulated().measure(tiny, "r", max_ttft=limit, **flags) for limit in ("none", "12s"))
    now.lengths[-1].conditions["disturbance"] = BUSY
    (change,) = changes(TrendPoint.of(then), TrendPoint.of(now))
    assert change.detail == f"context went from at least 2048 to 1024 (the timing was disturbed: {BUSY})"


def test_a_size_limit_that_has_become_a_float_is_the_same_limit(tiny):
    result = Simulated().measure(tiny, "r", lengths="512", checks="none", max_memory="1GiB")
    as_floats = replace(result, verdict=replace(result.verdict, limits={"memory": float(2**30)}))
    assert TrendPoint.of(as_floats).versions == TrendPoint.of(result).versions
