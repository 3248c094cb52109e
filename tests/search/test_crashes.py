import itertools

import pytest

from tests.support.simulated import Simulated, gate, prefills


@pytest.mark.planted("the engine crashes once in a gate")
@pytest.mark.parametrize("death", ["crash", "panic"])
@pytest.mark.parametrize(
    ("step", "held", "blamed"),
    [
        ("load", 2048, 2048),
        ("load", 4096, 4096),
        ("prefill", 4096, 4096),
        ("answer", 4096, 4096),
        ("needle", 4096, 4096),
        # The controls have no row of their own.
        ("needle", 512, 2048),
    ],
)
def test_one_crash_fails_a_gate_though_the_second_try_works(smol, death, step, held, blamed):
    result = gate(Simulated(dies_once={(step, held): death}), smol)
    assert (result.exit_code, result.verdict.limited_by, result.verdict.fails_at) == (1, ["crash"], blamed)
    assert [each["cause"] for row in result.lengths for each in row.deaths] == [death]


@pytest.mark.planted("the engine crashes once on a gate's question")
@pytest.mark.parametrize("held", [1024, 2048])
def test_one_crash_on_a_question_or_its_control_fails_a_gate(smol, held):
    board = Simulated(dies_once={("question", held): "crash"})
    result = gate(board, smol, require="2k", checks="niah_single_1")
    assert (result.exit_code, result.verdict.limited_by) == (1, ["crash"])


@pytest.mark.planted("the engine crashes once while a gate scores perplexity")
def test_a_crash_while_scoring_perplexity_is_no_verdict_and_no_pass(smol):
    result = gate(Simulated(dies_once={("perplexity", 4096): "crash"}), smol)
    assert result.exit_code == 3
    assert "crash during perplexity" in result.error


@pytest.mark.parametrize("death", ["killed", "reboot", "timeout"])
def test_a_death_that_something_else_may_have_caused_gets_a_second_try(smol, death):
    assert gate(Simulated(dies_once={("prefill", 4096): death}), smol).exit_code == 0


def test_outside_a_gate_one_crash_is_shown_and_fails_nothing(smol):
    result = Simulated(dies_once={("prefill", 4096): "crash"}).measure(smol, lengths="4k")
    assert (result.verdict.max_context, len(result.lengths[-1].deaths)) == (4096, 1)


def test_a_gate_that_a_crash_has_settled_spends_no_prefill(smol):
    gate(board := Simulated(dies_once={("load", 4096): "crash"}), smol)
    assert prefills(board) == []


@pytest.mark.planted("the engine hangs or reboots on every second question")
@pytest.mark.parametrize(
    ("death", "name"), [("timeout", "timeout"), ("reboot", "crash"), ("killed", "crash")]
)
@pytest.mark.parametrize(
    "flags", [{"require": "2k", "board": "local", "max_ttft": "none"}, {"lengths": "2k"}]
)
def test_a_death_that_recurs_on_another_question_fails_the_length(smol, death, name, flags):
    def measure(dies_at):
        turns = itertools.count()

        def answers(_, length):
            return {"death": death, "detail": death} if length == 2048 and next(turns) in dies_at else None

        return Simulated(answers=answers).measure(smol, checks="niah_single_1", **flags).lengths[-1]

    assert measure(dies_at={1}).status == "pass"
    failed = measure(dies_at=range(1, 99, 2))
    assert (failed.context, failed.failed[0], len(failed.deaths)) == (2048, name, 2)


@pytest.mark.planted("the board reboots once on the prompt, and once on a question")
def test_deaths_of_the_prompt_and_of_the_questions_are_counted_together(smol):
    board = Simulated(dies_once={("prefill", 2048): "reboot", ("question", 2048): "reboot"})
    result = gate(board, smol, require="2k", checks="niah_single_1")
    assert (result.exit_code, result.verdict.limited_by[0]) == (1, "crash")
