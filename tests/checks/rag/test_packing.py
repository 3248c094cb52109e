import re

import pytest

from edgectx.checks.rag.cases.files import locate
from edgectx.checks.rag.flags import CaseOptions, RetrievalOptions
from edgectx.checks.rag.packing import trimmed
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.checks.rag.review import review_cases
from edgectx.checks.rag.tasks import open_case_tasks
from edgectx.core.samples import Unmeasured
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress

PUMP = {"id": "pump", "question": "When does the pump stop?", "keywords": "70", "sources": "pump.md"}


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_starter_set_has_sound_labels_and_fills_every_length(template, language):
    assert review_cases(locate("starter", language), RetrievalOptions(), Progress()).remarks == []
    both = open_case_tasks(CaseOptions(cases="starter"), template, language=language)
    assert [(exam.name, exam.count) for exam in both] == [("cases", 12), ("refusal", 5)]
    for exam in both:
        for number in range(exam.count):
            item = exam.item(length := (512, 1280, 8192)[number % 3], number)
            assert 0 <= length - item.answer_tokens - template.count(item.message) <= 16
            numbers = re.findall(r"^\[(\d+)\] ", item.message, re.MULTILINE)
            assert numbers == [str(n + 1) for n in range(item.key["packing"]["passages"])]


def test_padding_never_makes_up_for_what_retrieval_missed(exams):
    documents = {"pump.md": "Cut-out: seventy.", "copy.md": "Limit: 70.", "lamp.md": "The lamp is amber."}
    item = exams(PUMP, documents=documents)["cases"].item(2048, 0)
    assert "[1] The lamp is amber." in item.message
    assert not re.search(r"Cut-out|\b70\b", item.message)
    assert item.key["packing"]["padding_share"] == 1


@pytest.mark.parametrize(
    ("kept", "text"), [(9, "Limit "), (7, "Limit "), (11, "Limit 170.5"), (14, "Limit 170.5 温度")]
)
def test_a_trim_leaves_no_part_of_a_number(kept, text):
    assert trimmed(Chunk("a#1", "a", None, "Limit 170.5 温度上限"), kept).text == text


def test_one_long_passage_is_trimmed_and_a_length_with_no_room_is_unmeasured(exams, template):
    exam = exams(PUMP | {"passages": ["The pump hums. " * 400 + "It stops at 70."], "sources": None})["cases"]
    item = exam.item(1024, 0)
    assert 0 < item.key["packing"]["trimmed_to"] < 6000
    assert exam.grade(item, "At 5.", False).detail["diagnosis"] == ["evidence_cut", "unfounded"]
    assert isinstance(exam.item(256, 0), Unmeasured)


def test_the_order_moves_the_evidence_and_its_number(exams):
    exam = exams(PUMP, evidence_order="best-last")["cases"]
    last = (item := exam.item(1024, 0)).key["packing"]["passages"]
    assert f"[{last}] The pump stops at 70" in item.message
    assert exam.grade(item, f"70 [{last}]", False).detail["citations"]["cited"] == {str(last): "pump.md#1"}


def test_a_users_template_is_filled_once(exams, tmp_path):
    (template := tmp_path / "prompt.txt").write_text('Q: {question}\n{context}\nAs {"json": 1}')
    exam = exams(PUMP | {"question": "Does the pump know {evidence}?"}, case_template=template)["cases"]
    message = exam.item(512, 0).message
    assert message.startswith("Q: Does the pump know {evidence}?\n[1] The pump stops")
    assert message.endswith('As {"json": 1}')
    template.write_text("{question}")
    with pytest.raises(InputError, match="evidence"):
        exams(PUMP, case_template=template)


def test_the_control_is_the_question_alone_and_timeliness_is_not_asked(exams):
    today = {"question": "How high is the river today?", "keywords": "4", "ability": "timeliness"}
    exam = exams(PUMP | {"ability": "integration"}, today, without_documents=True)["cases"]
    assert (exam.count, exam.has_control) == (1, True)
    control = exam.control(0)
    assert "70" not in control.message
    with_it, without = (
        exam.grade(item, text, False) for item, text in ((exam.item(512, 0), "70"), (control, "9"))
    )
    assert (with_it.score, without.score) == (1, 0)
    assert with_it.detail["superclue"]["score"] > without.detail["superclue"]["score"]


def test_the_description_follows_content_and_not_its_place(exams):
    def described(case=PUMP, **changes):
        return exams(case, **changes)["cases"].describe()

    usual = described()
    assert described(PUMP | {"owner": "lab"}) == usual
    assert described(PUMP | {"keywords": "71"}) != usual
    for change in ({"documents": {"pump.md": "It stops at 70."}}, {"chunk_size": 400}, {"parents": True}):
        assert described(**change) != usual
