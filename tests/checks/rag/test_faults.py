"""Each planted fault shows in its own layer, and in no other."""

import pytest

from edgectx.checks.rag.grading.layers import score_layers
from edgectx.checks.rag.grading.refusal import PRESCRIBED
from edgectx.checks.rag.judges.rules import RulesJudge
from edgectx.core.samples import Unmeasured
from edgectx.util.errors import InputError

PUMP = {"id": "pump", "question": "When does the pump stop?", "keywords": "70", "sources": "pump.md"}
PRICE = {"id": "price", "question": "What does the pump cost?", "expect": "refuse"}
REFUSAL = PRESCRIBED["en"]
TRACE = {
    "id": "pump",
    "contexts": [{"page_content": "It stops at 70.", "metadata": {"source": "/srv/Pump.md"}}],
}


def sit(exam, answer, length=1024, cut=False, number=0):
    item = exam.item(length, number)
    grade = exam.grade(item, answer, cut)
    score = None if isinstance(grade.score, Unmeasured) else grade.score
    return {"score": score, "key": item.key, "detail": grade.detail}


def faulty_layers(**each):
    layers = score_layers({name: {"each": [case]} for name, case in each.items()})
    watched = {
        "candidates": layers.retrieval["candidates"]["source_hit"],
        "context": layers.retrieval["context"]["source_hit"],
        "orchestration": layers.orchestration["budget_kept"],
        "citations": layers.citations["validity"],
        "refusal": layers.support["refusal_pass"],
    }
    return [name for name, metric in watched.items() if metric.value not in (None, 1)]


def test_a_sound_pipeline_shows_no_fault(exams):
    both = exams(PUMP, PRICE)
    right, refused = sit(both["cases"], "At 70 degrees [1]."), sit(both["refusal"], REFUSAL)
    assert faulty_layers(cases=right, refusal=refused) == []
    assert [(one["score"], one["detail"]["diagnosis"]) for one in (right, refused)] == [(1, []), (1, [])]


def test_a_document_missing_from_the_index(exams):
    exam = exams(PUMP, documents={"fan.md": "The fan and the pump are grey."})["cases"]
    case = sit(exam, REFUSAL)
    assert (faulty_layers(cases=case), case["detail"]["diagnosis"]) == (
        ["candidates", "context"],
        ["not_indexed"],
    )
    lucky = sit(exam, "At 70 degrees.")
    assert (lucky["score"], lucky["detail"]["diagnosis"]) == (0, ["not_indexed", "unfounded"])


def test_material_that_is_indexed_and_never_retrieved(exams):
    exam = exams(PUMP, documents={"pump.md": "# A\nThe pump is grey.\n# B\nCut-out: 70 degrees."})["cases"]
    case = sit(exam, REFUSAL)
    assert case["key"]["retrieval"]["figures"]["source_hit"]
    assert case["detail"]["diagnosis"] == ["not_retrieved"]


def test_evidence_cut_by_the_length(exams):
    louder = {f"{n}.md": "A pump can stop, and a stopped pump is a still pump. " * 4 for n in range(6)}
    exam = exams(PUMP, documents=louder | {"pump.md": "The pump cuts out at 70 degrees."})["cases"]
    short, long = sit(exam, REFUSAL, 512), sit(exam, "At 70 [7].", 2048)
    assert (faulty_layers(cases=short), short["detail"]["diagnosis"]) == (["context"], ["evidence_cut"])
    assert (faulty_layers(cases=long), long["score"]) == ([], 1)


def test_a_citation_to_nothing(exams):
    case = sit(exams(PUMP)["cases"], "At 70 degrees [1][99].")
    assert (faulty_layers(cases=case), case["detail"]["diagnosis"]) == (["citations"], ["dangling_citation"])
    assert case["score"] == 1
    strict = exams(PUMP, require_citations=True)["cases"]
    assert [sit(strict, answer)["score"] for answer in ("70 [1]", "70 [99]", "70")] == [1, 0, 0]
    assert sit(strict, "70")["detail"]["diagnosis"] == ["no_citation"]


def test_a_confident_answer_with_no_evidence(exams):
    both = exams(PUMP, PRICE)
    case = sit(both["refusal"], "It costs 40 euros.")
    assert faulty_layers(cases=sit(both["cases"], "70"), refusal=case) == ["refusal"]
    assert (case["score"], case["detail"]["diagnosis"]) == (0, ["unfounded"])
    assert sit(both["refusal"], " ")["detail"]["diagnosis"] == ["empty_answer"]


@pytest.mark.parametrize(
    ("answer", "cut", "diagnosis"),
    [
        ("At 170 degrees [1].", False, ["wrong_conclusion"]),
        ("At 170 degrees [2].", False, ["wrong_answer"]),
        ("See [passage 70].", False, ["wrong_answer", "dangling_citation"]),
        ("Well, the pump, which", True, ["wrong_answer", "answer_cut"]),
        (REFUSAL, False, ["needless_refusal"]),
    ],
)
def test_a_wrong_answer_with_the_evidence_at_hand(exams, answer, cut, diagnosis):
    case = sit(exams(PUMP)["cases"], answer, cut=cut)
    assert (case["score"], case["detail"]["diagnosis"]) == (0, diagnosis)


def test_integration_needs_all_of_its_sources_and_other_cases_any(exams):
    two = PUMP | {"sources": ["pump.md", "gone.md"]}
    exam = exams(two, two | {"id": "both", "ability": "integration"})["cases"]
    assert [sit(exam, "70", number=number)["score"] for number in (0, 1)] == [1, 0]
    assert sit(exam, "70")["key"]["retrieval"]["figures"]["source_share"] == 0.5


def test_source_page_and_chunk_hits_are_kept_apart(exams):
    case = PUMP | {"sources": "pump.txt:2", "chunks": [{"quote": "70 DEGREES"}]}
    exam = exams(case, documents={"pump.txt": "The pump is grey.\fCut-out: 70 degrees."})["cases"]
    figures = exam.item(1024, 0).key["retrieval"]["figures"]
    assert [figures[hit] for hit in ("source_hit", "page_hit", "chunk_hit")] == [True, False, False]


@pytest.mark.parametrize(
    ("traces", "diagnosis", "layers"),
    [
        ([TRACE | {"calls": 2, "budget": {"calls": 2}, "success": True}], [], []),
        ([TRACE | {"duration_s": 9, "budget": {"calls": 2, "duration_s": 5}}], ["costly"], ["orchestration"]),
        ([TRACE | {"calls": 9}, *[TRACE | {"id": "other", "calls": ["search"]}] * 2], ["costly"], []),
        ([TRACE, TRACE], ["answered_twice"], []),
        ([TRACE | {"success": False, "fallback": "keywords"}], ["pipeline_failed"], []),
    ],
)
def test_a_pipelines_faults_do_not_make_its_answer_wrong(exams, traces, diagnosis, layers):
    case = sit(exams(PUMP, traces=traces)["cases"], "70 [1]")
    assert (case["score"], case["detail"]["diagnosis"], faulty_layers(cases=case)) == (1, diagnosis, layers)


def test_a_case_with_no_trace_or_nothing_to_check_stops_the_run_before_the_board(exams):
    with pytest.raises(InputError, match="no trace of the case price"):
        exams(PUMP, PRICE, traces=[TRACE])
    with pytest.raises(InputError, match="its trace names none"):
        exams(PUMP, traces=[{"user_input": PUMP["question"], "retrieved_contexts": ["It stops at 70."]}])
    with pytest.raises(InputError, match="nothing to check"):
        exams({"question": "Why?"})


class Reader(RulesJudge):
    semantic, down = True, False

    def supports(self, *arguments):
        return Unmeasured("the judge is down") if self.down else super().supports(*arguments)


def test_a_valid_citation_is_no_evidence_of_support_and_a_failed_judge_gives_no_score(exams, monkeypatch):
    monkeypatch.setattr("edgectx.checks.rag.tasks.judge_for", lambda *_, **__: Reader())
    exam = exams(PUMP)["cases"]
    detail = sit(exam, "The pump stops at 70 degrees [1]. Its maker is Swiss [1].")["detail"]
    assert (detail["citations"]["validity"], detail["grounded"]["value"]) == (1, False)
    assert [one["sentence"] for one in detail["grounded"]["unsupported"]] == ["Its maker is Swiss."]
    monkeypatch.setattr(Reader, "down", True)
    case = sit(exam, "70")
    assert (case["score"], case["detail"]["grounded"]["status"]) == (1, "failed")
    monkeypatch.setattr(Reader, "compare", lambda *_: Unmeasured("the judge is down"))
    assert sit(exams(PUMP | {"points": "It stops at 70."})["cases"], "70")["score"] is None


def test_a_copy_of_the_prompt_is_no_answer(exams):
    exam = exams(PUMP)["cases"]
    message = exam.item(1024, 0).message
    for copy, cut in ((message[:125], True), (message[message.index("[1]") :][:80], True), (message, False)):
        assert "70" in copy
        case = sit(exam, copy, cut=cut)
        assert (case["score"], case["detail"]["diagnosis"]) == (0, ["echo"])
    assert sit(exam, "[1] The pump stops at 70 degrees.")["score"] == 1


def test_key_points_decide_a_case_without_keywords(exams):
    exam = exams({"question": PUMP["question"], "reference": "The pump stops at 70 degrees."})["cases"]
    answers = ["The pump stops at 70 degrees.", "The pump does not stop at 70 degrees.", "It is grey."]
    assert [sit(exam, answer)["score"] for answer in answers] == [1, 0, 0]
    assert list(exam.describe()["extracted_points"].values()) == [["The pump stops at 70 degrees."]]


def test_a_keyword_in_the_wrong_unit_does_not_pass(exams):
    case = {"question": "What does the fan draw?", "keywords": "170", "reference": "The fan draws 170 watts."}
    exam = exams(case)["cases"]
    answers = ["The fan draws 170 W.", "170", "The fan draws 170 volts.", "170 V"]
    assert [sit(exam, answer)["score"] for answer in answers] == [1, 1, 0, 0]


def test_alternatives_are_key_points_too(exams):
    exam = exams(PUMP | {"alternatives": ["The pump stops at 70 degrees."]})["cases"]
    answers = ["The pump stops at 70 degrees.", "The pump never stops at 70 degrees."]
    assert [sit(exam, answer)["score"] for answer in answers] == [1, 0]
