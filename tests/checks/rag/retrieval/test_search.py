import json

import pytest

from edgectx.checks.rag.cases.files import locate
from edgectx.checks.rag.encoders.bert import Bert
from edgectx.checks.rag.flags import RetrievalOptions
from edgectx.checks.rag.retrieval.chunks import Chunk, cut_into_chunks
from edgectx.checks.rag.retrieval.documents import Section
from edgectx.checks.rag.retrieval.neural import EMBEDDERS, RERANKERS, Embedder, Reranker
from edgectx.checks.rag.retrieval.retriever import Retriever, fused
from edgectx.checks.rag.review import review_cases
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress


def search(question, *texts, count=5):
    chunks = [Chunk(str(number), "a", None, text) for number, text in enumerate(texts)]
    return [chunk.text for chunk in Retriever(chunks, Progress()).search(question, count).candidates]


def test_words_match_by_their_stems_and_numbers_whole():
    assert search("Which valves CLOSED?", "The door is shut.", "Closing a valve") == ["Closing a valve"]
    assert search("version 1.70", "It is 70.", "It is 1.70.", "It is 170.") == ["It is 1.70."]


def test_chinese_matches_by_words_and_not_by_characters():
    assert search("上海的天气", "海上有气球。", "今天上海天气晴朗。") == ["今天上海天气晴朗。"]
    assert search("Ｅ７１错误", "代码E71表示短路。", "代码E17表示断流。") == ["代码E71表示短路。"]


def test_ties_keep_the_documents_order_and_no_match_finds_nothing():
    assert search("pump", *(f"pump {n}" for n in range(9)), count=3) == ["pump 0", "pump 1", "pump 2"]
    assert search("the zebra?", "The pump.") == search("pump", "...", "the") == []


def test_fusion_prefers_what_both_rankings_have():
    assert [index for index, _ in fused([[(1, 9.0), (2, 8.0)], [(3, 0.9), (2, 0.1)]], 2)] == [2, 1]


def test_a_parent_stands_once_for_all_of_its_chunks():
    sections = [
        Section("a", 1, "", ("The pump is red. It hums. The pump leaks.",)),
        Section("b", 1, "", ("Pump.",)),
    ]
    cut = cut_into_chunks(sections, 17)
    found = Retriever(cut.chunks, Progress(), parents=cut.parents).search("pump", 5)
    assert [(chunk.id, chunk.holds) for chunk in found.candidates] == [
        ("b#1", ()),
        ("a#1-3", ("a#1", "a#2", "a#3")),
    ]


def test_a_wrong_model_is_told(tmp_path):
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text(json.dumps({"model_type": "llama"}))
    with pytest.raises(InputError, match="neither BERT nor"):
        Embedder(str(tmp_path), Progress()).question("Why?")


@pytest.mark.slow
def test_the_reranker_gives_the_scores_on_its_model_card():
    texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    scores = Reranker(RERANKERS[0], Progress()).scores("How many people live in Berlin?", texts)
    assert list(scores) == pytest.approx([8.607138, -4.320078], abs=0.02)


@pytest.mark.slow
def test_vectors_are_computed_once_and_a_damaged_cache_costs_only_time(home, monkeypatch):
    embedder, texts = Embedder(EMBEDDERS[0], Progress()), ["A cat sleeps.", "Tax law. " * 400]
    vectors = embedder.passages(texts, Progress())
    assert (vectors @ embedder.question("A kitten naps.")).argmax() == 0
    with monkeypatch.context() as patch:
        patch.delattr(Bert, "vector")
        assert (embedder.passages(texts, Progress()) == vectors).all()
    next(home.rglob("*.sqlite")).write_text("damaged" * 100)
    assert embedder.passages(texts, Progress()) == pytest.approx(vectors, abs=1e-5)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("starter-en", marks=pytest.mark.slow),
        pytest.param("starter-zh", marks=pytest.mark.exhaustive),
    ],
)
def test_hybrid_search_finds_the_paraphrase_that_bm25_misses(name):
    def keys(**options):
        review = review_cases(locate(name), RetrievalOptions(candidates=5, **options), Progress())
        return {case["id"]: case["key"] for case in review.exams["cases"]["each"]}

    assert not keys()["guarantee"]["retrieval"]["figures"]["chunk_hit"]
    reranked = keys(hybrid=True, rerank=True)
    assert reranked["guarantee"]["before_rerank"]["figures"]["chunk_hit"]
    assert sum(key["retrieval"]["figures"]["mrr"] == 1 for key in reranked.values()) >= 11
