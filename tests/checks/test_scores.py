import pytest

from edgectx.checks.needle import scoring as needles
from edgectx.checks.perplexity.scoring import perplexity
from edgectx.engines.deaths import explain
from edgectx.metrics.paging import paging


def test_perplexity_is_the_exponent_of_the_mean_loss_and_null_if_not_finite():
    assert perplexity([-0.693147, -2.079442]) == pytest.approx(4)
    assert perplexity([-1.0, None]) is None


def test_a_character_counts_only_if_all_its_tokens_are_right():
    scored = {
        "logprobs": [-5, -1, -1, -1, None],
        "best_logprobs": [-1, -1, -1, -1, None],
        "needles": [{"number": 7, "groups": [2, 1]}, {"number": 3, "groups": [1, 1]}],
    }
    assert needles.needle_scores(scored) == {7: 0.5, 3: 0.5}


def test_retrieval_is_paired_with_the_same_needles_controls():
    controls = dict.fromkeys(range(12), 1.0) | dict.fromkeys(range(12, 24), 0.0)
    retrieval = needles.compare({number: float(number > 1) for number in range(12)}, controls)
    assert (retrieval.control, retrieval.ratio) == (1, pytest.approx(10 / 12))
    # Student's t for 11 degrees of freedom is 2.201, and the standard error 0.1124.
    assert retrieval.high - retrieval.ratio == pytest.approx(0.2473, abs=0.003)


@pytest.mark.parametrize(
    ("conditions", "loading", "pages"),
    [
        ({"swap_bytes": 2**26}, True, True),
        ({"swap_bytes": 2**20}, False, False),
        ({"major_faults": 9000, "faulting_s": 50, "elapsed_s": 60}, False, True),
        ({"major_faults": 9000, "faulting_s": 50, "elapsed_s": 60}, True, False),
        ({"major_faults": 9000, "faulting_s": 2, "elapsed_s": 60}, False, False),
    ],
)
def test_paging_is_swap_or_sustained_major_faults_after_load(conditions, loading, pages):
    assert bool(paging({"conditions": conditions}, loading=loading)) == pages


@pytest.mark.parametrize(
    ("failure", "death"),
    [
        ({"how": "signal", "signal": "SIGKILL", "kernel_oom": True}, "oom"),
        ({"how": "signal", "signal": "SIGKILL", "kernel_oom": False}, "killed"),
        ({"how": "signal", "signal": "SIGSEGV", "kernel_oom": True}, "crash"),
        ({"how": "error", "log": "NvMapMemAllocInternalTagged: 1075072515 error 12"}, "alloc"),
        ({"how": "signal", "signal": "SIGABRT", "log": "what():  std::bad_alloc"}, "alloc"),
        ({"how": "signal", "signal": "SIGSEGV", "log": "failed to allocate 9 MiB of pinned memory"}, "crash"),
        ({"how": "error", "type": "MemoryError", "message": ""}, "alloc"),
    ],
)
def test_deaths_are_told_apart_by_evidence(failure, death):
    assert explain(failure, "load", "board", "")["death"] == death
