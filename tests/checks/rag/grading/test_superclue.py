import pytest

from edgectx.checks.rag.grading.judge import Submission
from edgectx.checks.rag.grading.superclue import ABILITIES, NOT_APPLICABLE, rate_answer, rubric_json
from edgectx.checks.rag.grading.superclue_totals import Rated, agreement, correlations, summarise
from edgectx.checks.rag.judges.rules import RulesJudge
from edgectx.core.samples import Unmeasured

DOCUMENT = "The tram line may open in 2031. It is not running yet."


def rubric(score):
    if score is None:
        return {"score": None, "reason": "the judge failed"}
    return {"score": score, "ratings": {"accuracy": {"level": round(score)}}, "judge": "j", "derived": False}


def rated(ability, aided, *alone):
    return Rated("id", ability, rubric(aided), *map(rubric, alone))


def test_contribution_is_the_mean_of_the_rates():
    pairs = [
        rated("refusal", 4, 2),
        rated("refusal", 3, 1),
        rated("integration", 4, 4),
        rated("integration", 4, 5),
    ]
    beside = [rated("correction", 5, 1), rated("refusal", 5, None), rated("refusal", None, 1)]
    found = summarise(pairs + beside)["contribution"]
    assert (found["value"], found["difference"]) == (pytest.approx(0.70), 0.75)
    assert (found["pairs"], found["omitted"]) == (4, 2)
    assert summarise([rated("refusal", 4)])["contribution"]["value"] is None


def test_the_total_is_twenty_times_the_mean_over_questions():
    whole = summarise(list(map(rated, ABILITIES, (2.5, 4, 3.5, 2))))
    assert (whole["total"], whole["partial"]) == (60, False)
    part = summarise(
        [rated("refusal", 5), rated("refusal", 5), rated("correction", 2), rated("timeliness", None)]
    )
    assert (part["total"], part["partial"], part["unscored"]) == (80, True, 1)
    assert part["absent"] == ["integration", "timeliness"]


def test_correlation_needs_three_entries_that_vary():
    models = [
        dict(zip(ABILITIES, row, strict=True))
        for row in ((20, 40, 60, None), (40, 30, 60, 1), (60, 35, 60, 2))
    ]
    found = {tuple(each["between"]): each["r"] for each in correlations(models)}
    assert found.pop(("refusal", "correction")) == pytest.approx(-0.5)
    assert set(found.values()) == {None}


def test_agreement_is_quadratic_kappa_and_the_share_of_equal_ratings():
    # Observed: 2/4. By chance: the two variances and the squared gap of the means, 2.5 + 1.5 + 0.
    found = agreement([(1, 2), (2, 2), (4, 3), (5, 5)])
    assert (found["exact"], found["weighted_kappa"]) == (0.5, pytest.approx(1 - 0.5 / 4))
    assert agreement([(1, 5), (5, 1)])["weighted_kappa"] == -1
    assert agreement([(3, 3), (3, 3)])["weighted_kappa"] is None


def rate(ability, answer, **options):
    submission = Submission(
        ability=ability, question="When did the tram open?", answer=answer, documents=(DOCUMENT,)
    )
    return rate_answer(submission, RulesJudge(), **options)


def test_ratings_without_a_model_are_derived_from_the_checks_and_say_so():
    keywords = ["2031", "not running"]
    answers = (DOCUMENT, "The line may open in 2031.", "Buses carried everybody.", "I don't know.", "")
    found = [rate("correction", answer, keywords=keywords) for answer in answers]
    assert [each.score for each in found] == [5, pytest.approx(11 / 3), 1, 1, 1]
    assert all(each.derived for each in found)
    assert "organisation" not in rate("integration", DOCUMENT, keywords=keywords).ratings
    assert [rate("refusal", answer).score for answer in ("The documents do not say.", "In 2020.", "")] == [
        5,
        1,
        1,
    ]
    assert isinstance(rate("correction", DOCUMENT), Unmeasured)


def test_timeliness_is_not_applicable_offline():
    assert (
        rubric_json("timeliness", rate("timeliness", "2031", keywords=["2031"]))["reason"]
        == NOT_APPLICABLE.reason
    )
    assert rate("timeliness", "2031", keywords=["2031"], offline=False).score == 5
