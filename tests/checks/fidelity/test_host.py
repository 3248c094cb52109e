"""The host's part of the fidelity check, when the host is short of memory, slow or unlucky."""

import time
from dataclasses import replace

import pytest

import edgectx
from edgectx.checks.fidelity.reference import HostReference
from edgectx.checks.fidelity.worker import Worker
from edgectx.store.records import find_record


@pytest.fixture
def options(tiny, start_server):
    login = dict(zip(("board", "identity", "host_key", "python"), start_server().flags()[1::2], strict=True))
    lax = {"max_control_perplexity": 100, "max_perplexity_ratio": 100, "no_refine": True}
    return edgectx.Options(model=tiny, lengths="512,768", **login, **lax)


def gate(options, **flags):
    given = {name: value for name, value in vars(options).items() if name != "lengths"}
    return edgectx.measure(edgectx.GateOptions(**given | {"require": 512, "max_ttft": "none"} | flags))


def room_for(monkeypatch, longest):
    monkeypatch.setattr(
        HostReference, "too_large", lambda _, length: "the host is full" if length > longest else None
    )


def before_each_length(monkeypatch, action):
    """The controls are left alone."""
    real = Worker.score

    def score(worker, scoring, *arguments, **how):
        if scoring.start:
            action(worker)
        return real(worker, scoring, *arguments, **how)

    monkeypatch.setattr(Worker, "score", score)


def test_a_host_that_has_no_memory_says_so_and_starts_nothing(options, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 2**20}))
    monkeypatch.setattr("edgectx.checks.fidelity.reference.Worker", None)
    unchecked = edgectx.measure(replace(options, lengths="512")).verdict.unchecked
    assert "on the host, which has 1.0 MiB; run `edgectx reference`" in unchecked["fidelity"]


@pytest.mark.slow
@pytest.mark.planted("a host that is short of memory tonight turns the fidelity check off")
def test_only_the_lengths_that_neither_fit_nor_are_cached_go_unchecked(options, monkeypatch):
    room_for(monkeypatch, 512)
    assert edgectx.measure(options).verdict.unchecked["fidelity"].startswith("at 768: the host is full")
    room_for(monkeypatch, 0)
    assert edgectx.measure(replace(options, lengths="512")).lengths[0].get("fidelity")["kl"] < 0.001


def test_a_host_that_cannot_do_what_the_baseline_s_did_is_no_regression_of_the_board(options, monkeypatch):
    baseline = gate(options)
    monkeypatch.setattr("edgectx.checks.fidelity.reference._engine_version", lambda: "nothing is cached")
    room_for(monkeypatch, 0)
    result = gate(options, baseline=baseline.run_id, ttft_tolerance=100, decode_tolerance=1)
    assert (baseline.exit_code, result.exit_code, result.verdict.regressions) == (0, 3, [])
    assert "fidelity is in the baseline and can't be measured: the host is full" in result.error


@pytest.mark.planted("the reference's process is killed on the host")
def test_a_worker_that_dies_is_tried_again_and_never_passes_the_gate_unchecked(options, monkeypatch):
    kills = [Worker.kill] * 3
    before_each_length(monkeypatch, lambda worker: kills and kills.pop()(worker))
    result = gate(options, run_id="unlucky")
    assert result.exit_code == 3
    assert "as the reference: its process ended" in result.error
    resumed = gate(options, run_id="unlucky")
    assert (resumed.exit_code, kills) == (0, [])
    assert resumed.lengths[0].get("fidelity")["kl"] < 0.001


@pytest.mark.slow
def test_the_board_s_job_outlasts_its_lease_while_it_waits_for_the_host(options, monkeypatch):
    before_each_length(monkeypatch, lambda _: time.sleep(3))
    result = edgectx.measure(replace(options, lease=2, checks="fidelity,perplexity"))
    assert result.verdict.max_context == 768, result.error
    assert not any(sample.death for sample in find_record(result.run_id).samples)
