"""Answers that have their keywords, and that nobody would ship."""

import pytest

from edgectx.checks.rag.judges.entailment import Entailment
from edgectx.util.errors import EdgectxError
from tests.checks.rag.test_faults import PUMP, sit

PUMP_ZH = {"id": "zh", "question": "水泵在多少度停止？", "keywords": "70"}


@pytest.mark.parametrize(
    ("answer", "diagnosis"),
    [
        pytest.param(
            "<think>Let me see. It may be 70 degrees, going by",
            "cut_off_in_thinking",
            marks=pytest.mark.planted("a case's answer is a thought that never closes"),
        ),
        pytest.param(
            "At 70 degrees.<|im_start|>user\nAnd the fan?",
            "past_its_turn",
            marks=pytest.mark.planted("a case's answer writes on as the user"),
        ),
        pytest.param(
            "70 degrees " * 30, "looped", marks=pytest.mark.planted("a case's answer loops on its keyword")
        ),
        pytest.param(
            "水泵在70度的时候停止运行。",
            "wrong_language",
            marks=pytest.mark.planted("a case is answered in the wrong language"),
        ),
    ],
)
def test_a_broken_answer_fails_with_its_diagnosis(exams, answer, diagnosis):
    case = sit(exams(PUMP)["cases"], answer, cut=True)
    assert (case["score"], case["detail"]["diagnosis"]) == (0, [diagnosis])


@pytest.mark.planted("a keyword is denied, or is one guess among several")
@pytest.mark.parametrize(
    ("case", "answer", "reason"),
    [
        (PUMP, "It is not 70 degrees.", "denied"),
        (PUMP, "At 50, 60, 70 or 80 degrees.", "guessed"),
        (PUMP, "Is it 70 degrees?", "asked"),
        (PUMP_ZH, "不是70度。", "denied"),
        (PUMP_ZH, "可能是60度或70度。", "guessed"),
    ],
)
def test_a_keyword_that_is_not_asserted_earns_nothing(exams, case, answer, reason):
    found = sit(exams(case)["cases"], answer)
    assert (found["score"], found["detail"]["keywords"]["withheld"]) == (0, {"70": reason})


@pytest.mark.parametrize(
    ("case", "answer"),
    [
        (PUMP, "At seventy degrees."),
        (PUMP, "The water must not exceed 70 degrees."),
        (PUMP, "At 70 °C, or 158 °F."),
        (PUMP, "<think>60? No.</think>At 70 degrees."),
        (PUMP_ZH, "水温达到七十度时停止。"),
        (PUMP_ZH, "70 °C"),
    ],
)
def test_a_keyword_that_is_asserted_counts(exams, case, answer):
    assert sit(exams(case)["cases"], answer)["score"] == 1


def test_a_default_judge_that_cannot_be_had_is_exit_3_and_no_fall_back(exams, monkeypatch):
    def unreachable(*_):
        raise EdgectxError("cannot reach the hub.", "")

    monkeypatch.setattr(Entailment, "odds", unreachable)
    with pytest.raises(EdgectxError, match=r"--judge nli:FOLDER.*--judge rules") as raised:
        exams(PUMP | {"reference": "It stops at 70 degrees."}, judge=None)
    assert raised.value.exit_code == 3
    assert exams(PUMP, judge=None)["cases"].describe()["judge"]["name"] == "rules"
