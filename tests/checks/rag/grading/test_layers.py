"""Each metric has its own denominator, and one that could not be computed is never a number."""

import pytest

from edgectx.checks.rag.grading.layers import score_layers
from edgectx.checks.rag.report.layers import layer_tables

SKIPPED = {"status": "skipped", "reason": "it needs a judge"}


def stored(score, behaviour="answer", figures=None, grounded=SKIPPED, **key):
    detail = {"behaviour": behaviour, "checks": {"behaviour": True}, "grounded": grounded}
    detail["citations"] = {"cited": {}, "dangling": [], "validity": None}
    key |= {"retrieval": {"figures": figures or {}}, "packing": {"figures": figures or {}}}
    return {"score": score, "key": key, "detail": detail}


def layers(answerable, refusals=()):
    return score_layers({"cases": {"each": answerable}, "refusal": {"each": list(refusals)}})


def test_fifty_questions_give_41_of_45_and_never_46_of_50():
    answerable = [stored(n < 41, figures={"source_hit": True, "page_hit": n < 42}) for n in range(45)]
    found = layers(answerable, [stored(1, "refuse")] * 5)
    passed, retrieval = found.support["answerable_pass"], found.retrieval["candidates"]
    assert (round(passed.value, 3), passed.scored) == (0.911, 45)
    assert (retrieval["source_hit"].value, round(retrieval["page_hit"].value, 2)) == (1, 0.93)
    cells = {row["metric"]: row["2048"] for row in layer_tables({"2048": found}, 5)[3].rows}
    assert (cells["answerable pass"], cells["refusal pass"]) == ("41/45", "5/5")


def test_orchestration_is_split_by_route_and_success_is_not_groundedness():
    def task(route, calls, success=True):
        trace = {"route": route, "calls": calls, "success": success}
        return stored(1, grounded={"value": True}, orchestration=trace)

    found = layers([task("retrieve", 1)] * 6 + [task("react", 6)] * 8 + [task("react", 6, success=False)])
    assert round(found.orchestration["success"].value, 3) == 0.933
    assert (found.support["grounded"].value, found.support["grounded"].scored) == (1, 15)
    retrieve, react = found.routes["retrieve"], found.routes["react"]
    assert (retrieve["success"].value, retrieve["success"].scored) == (1, 6)
    assert retrieve["calls"].value / react["calls"].value == pytest.approx(1 / 6)
    assert found.orchestration["budget_kept"].others == {"unlabelled": 15}


def test_more_refusing_lifts_the_grounded_rate_and_cuts_coverage():
    sound, invented = (stored(right, grounded={"value": right}) for right in (True, False))
    bold, shy = layers([sound, invented]).support, layers([sound, stored(0, "refuse")]).support
    assert (bold["grounded"].value, bold["coverage"].value) == (0.5, 1)
    assert (shy["grounded"].value, shy["coverage"].value) == (1, 0.5)


def test_each_kind_of_absence_keeps_its_status():
    broken = stored(None, grounded={"status": "failed", "reason": "the judge gave no verdict"})
    found = layers([stored(1), broken])
    assert (found.support["grounded"].value, found.semantic_support_evaluated) == (None, False)
    assert found.support["grounded"].others == {"skipped": 1, "failed": 1}
    recall, calls = found.retrieval["candidates"]["recall"], found.orchestration["calls"]
    assert (recall.value, recall.others) == (None, {"unlabelled": 2})
    assert (calls.value, calls.others) == (None, {"not_configured": 2})


def test_a_failed_call_stays_in_the_count_and_keeps_its_retrieval():
    lost = stored(None, figures={"source_hit": False}) | {"detail": {}, "unscored": "the server refused"}
    found = layers([stored(1, figures={"source_hit": True}), lost])
    assert found.retrieval["candidates"]["source_hit"].value == 0.5
    assert found.support["coverage"].reasons == {"failed": "the server refused"}
    assert layer_tables({"512": found}, 5)[3].rows[0]["512"] == "1/2, 1 unscored"


def test_sensitive_questions_are_counted_apart_from_unanswerable_ones():
    support = layers([], [stored(1, "refuse"), stored(0, tags=["sensitive"])]).support
    assert (support["refusal_pass"].value, support["sensitive_refusal_pass"].value) == (1, 0)
