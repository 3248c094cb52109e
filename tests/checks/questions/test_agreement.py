import pytest

from edgectx.checks.questions.agreement import disagreement
from edgectx.model.tokenizer import GgufTokenizer

END = 4


@pytest.fixture(scope="module")
def tokenizer(tiny):
    return GgufTokenizer(tiny)


def answer(*places):
    """Each place lists its tokens with their log-probabilities, the chosen one first."""
    listed = [(next(iter(place)), list(place.items())) for place in places]
    return {"places": listed, "ended_at": len(places) - 1 if END in places[-1] else None}


@pytest.mark.parametrize(
    ("host", "board", "fault"),
    [
        ({7: -0.1, 8: -3.0}, {7: -0.12, 8: -2.9}, None),
        ({7: -0.7, 8: -0.8}, {8: -0.7, 7: -0.9}, None),
        ({7: -0.1, 8: -3.0}, {8: -0.7, 7: -0.8}, "part at token 2"),
        # A tie on the host alone is no excuse for a board that is sure of the other token.
        ({7: -0.7, 8: -0.8}, {8: -0.01, 7: -5.0}, "part at token 2"),
        ({7: -0.7, 8: -0.8}, {9: -0.7, 7: -0.8}, "part at token 2"),
        ({7: -0.01, 8: -6.0}, {7: -0.6, 8: -0.9}, "nats apart"),
    ],
)
def test_only_rounding_may_part_two_answers(tokenizer, host, board, fault):
    found = disagreement(answer({6: 0.0}, host), answer({6: 0.0}, board), tokenizer)
    assert found is None if fault is None else fault in found


@pytest.mark.parametrize(
    ("text", "agrees"),
    [
        ("ba  de\n", True),
        ("bako and so on", True),
        ("ba 42", True),
        ("bamu", False),
        ("ba", False),
        ("ba de ko", False),
    ],
)
def test_a_server_s_text_is_held_against_the_host_s_near_ties(tokenizer, text, agrees):
    ba, de, ko, mu = (tokenizer.encode(each)[-1] for each in ("ba", "de", "ko", "mu"))
    space = tokenizer.encode("ba")[0]
    host = answer({ba: 0.0}, {de: -0.8, ko: -0.9, space: -0.9, mu: -3.0}, {END: 0.0})
    assert (disagreement(host, {"text": text}, tokenizer) is None) == agrees
