import json
from collections import Counter

import pytest

from edgectx.checks.rag.cases.beir import import_beir
from edgectx.checks.rag.cases.files import Located, write_cases
from edgectx.checks.rag.cases.rgb import Mix, import_rgb
from edgectx.checks.rag.flags import RetrievalOptions
from edgectx.checks.rag.grading.keywords import match_keywords
from edgectx.checks.rag.grading.layers import score_layers
from edgectx.checks.rag.review import review_cases
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from tests.support.system import shared_file

ROW = {"id": 0, "query": "How many boats?", "answer": "70", "negative": [f"Fog {n}." for n in range(9)]}
ROW |= {
    "positive": [f"Of 70 boats, {n} sank." for n in range(6)],
    "positive_wrong": ["There were 170 boats."],
}


def write_lines(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize(
    ("mix", "sources"),
    [
        (Mix(), {"evidence": 6, "noise": 9}),
        (Mix(noise=0.6), {"evidence": 2, "noise": 3}),
        (Mix(noise=0.3), {"evidence": 3, "noise": 2}),
        (Mix(noise=0.7, passages=10), {"evidence": 3, "noise": 7}),
        (Mix(noise=1), {"noise": 5}),
    ],
)
def test_noise_is_rounded_up_and_all_noise_is_to_be_refused(tmp_path, mix, sources):
    (case,) = import_rgb(write_lines(tmp_path / "en.json", ROW), mix)
    assert Counter(passage.source for passage in case.passages) == sources
    assert (case.answerable, case.keywords) == ((False, ()) if mix.noise == 1 else (True, (("70",),)))


def test_altered_documents_must_be_flagged_and_corrected(tmp_path):
    (case,) = import_rgb(write_lines(tmp_path / "en_fact.json", ROW), Mix(passages=1, counterfactual=True))
    assert [passage.text for passage in case.passages] == ROW["positive_wrong"]
    answers = ["70", "There are factual errors, but it is 170.", "There are factual errors: it is 70."]
    assert [match_keywords(answer, case.keywords).passed for answer in answers] == [False, False, True]


def test_each_part_of_an_integration_question_keeps_a_passage(tmp_path):
    row = ROW | {"answer": [["70", "seventy"], "Oslo"], "positive": [["70 a", "70 b"], ["Oslo a"]]}
    (case,) = import_rgb(write_lines(tmp_path / "en_int.json", row), Mix(noise=0.8))
    assert Counter(passage.source for passage in case.passages) == {"part-1": 1, "part-2": 1, "noise": 3}
    assert (case.ability, case.keywords) == ("integration", (("70", "seventy"), ("Oslo",)))


@pytest.mark.parametrize(("name", "count"), [("en_fact", 30), ("zh_int", 10), ("zh_refine", 30)])
def test_rgbs_own_files_import_whole(name, count):
    cases = import_rgb(shared_file(f"rgb/{name}.sample.jsonl"), Mix())
    assert len(cases) == count
    assert all(case.keywords and case.sources and case.chunks for case in cases)


@pytest.fixture
def beir(tmp_path):
    texts = {
        "d1": "Otters hold hands.",
        "d2": "Otters eat crabs and otters float.",
        "d3": "Crabs walk sideways.",
    }
    write_lines(tmp_path / "corpus.jsonl", *({"_id": n, "title": "", "text": t} for n, t in texts.items()))
    write_lines(tmp_path / "queries.jsonl", {"_id": "q1", "text": "otters eat"}, {"_id": "q2", "text": "x"})
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels/test.tsv").write_text("query-id\tcorpus-id\tscore\nq1\td1\t2\nq1\td2\t0\n")
    return tmp_path


def test_beir_is_scored_on_its_own_corpus(beir):
    write_cases(beir / "cases.csv", cases := import_beir(beir, "test"))
    assert [case.id for case in cases] == ["q1"]
    review = review_cases(
        Located(beir / "cases.csv"), RetrievalOptions(docs=beir / "corpus.jsonl"), Progress()
    )
    found = score_layers(review.exams).retrieval["candidates"]
    assert (found["recall"].value, found["mrr"].value, found["ndcg"].value) == (1, 0.5, 0.63093)


def test_beirs_faults_are_named(beir):
    with pytest.raises(InputError, match="Give --split test"):
        import_beir(beir, "dev")
    (beir / "qrels/test.tsv").write_text("q1 0 d1 1\nq1 d2\n")
    with pytest.raises(InputError, match="line 2"):
        import_beir(beir, "test")
