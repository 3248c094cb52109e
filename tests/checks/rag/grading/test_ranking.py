import ir_measures
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgectx.checks.rag.grading.citations import check_citations, without_markers
from edgectx.checks.rag.grading.ranking import score_ranking

GRADES = {"a": 2, "b": 1, "c": 1}


def test_a_worked_ranking():
    assert score_ranking("xbay", GRADES, 2).recall == pytest.approx(1 / 3)
    at_three = score_ranking("xbay", GRADES, 3)
    assert at_three.recall == pytest.approx(2 / 3)
    assert at_three.reciprocal_rank == 0.5
    assert at_three.ndcg == pytest.approx(0.520909, abs=5e-7)


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from("abcdefgh"), min_size=1, unique=True),
    st.dictionaries(st.sampled_from("abcdefgh"), st.integers(0, 3)).filter(lambda g: any(g.values())),
    st.integers(1, 6),
)
def test_rankings_score_as_in_trec_eval(ranking, grades, k):
    measures = [ir_measures.R @ k, ir_measures.RR, ir_measures.nDCG @ k]
    run = {"q": {name: -float(rank) for rank, name in enumerate(ranking)}}
    theirs, ours = ir_measures.calc_aggregate(measures, {"q": grades}, run), score_ranking(ranking, grades, k)
    assert [ours.recall, ours.reciprocal_rank, ours.ndcg] == pytest.approx([theirs[m] for m in measures])


@pytest.mark.parametrize("grades", [{}, {"a": 0}])
def test_without_a_relevant_label_nothing_is_computed(grades):
    assert score_ranking("ab", grades, 5) is None


def test_nothing_retrieved_scores_zero_and_a_label_counts_once():
    assert score_ranking([], GRADES, 5).reciprocal_rank == 0
    assert score_ranking("aaa", GRADES, 3).recall == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("answer", "numbers", "dangling"),
    [
        ("It is 70 [1].", (1,), ()),
        ("[1][3], and [2, 9]", (1, 3, 2, 9), (9,)),
        ("见【2】和［文档4］", (2, 4), (4,)),
        ("[1-3] [^2] [Doc 1]", (1, 2, 3, 2, 1), ()),
        ("[0] [2-9999]", (0, 2, 9999), (0, 9999)),
        ("In [2021], `buffer[7]` was [full].", (), ()),
        ("<think>perhaps [8]</think>Yes [1]", (1,), ()),
    ],
)
def test_markers_resolve_to_the_passages_supplied(answer, numbers, dangling):
    citations = check_citations(answer, 3)
    assert (citations.numbers, citations.dangling) == (numbers, dangling)


def test_validity_is_of_all_markers_and_absent_without_any():
    assert check_citations("[1] [1] [2] [7]", 2).validity == 0.75
    assert check_citations("No marker.", 2).validity is None


def test_markers_are_taken_out_and_a_year_is_not():
    assert without_markers("Yes [passage 70], in [2021] [1200].", 1500) == "Yes, in [2021]."
