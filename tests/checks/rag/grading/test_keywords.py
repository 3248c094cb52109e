import pytest

from edgectx.checks.rag.grading.keywords import contains, match_keywords


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("It weighs 70.", "70"),
        ("70kg", "70 kg"),
        ("70 kg", "70kg"),
        ("about 70.0%", "70"),
        ("60-70 people", "70"),
        ("共有７０人", "70"),
        ("共有60-70人", "70"),
        ("$1,299", "1299"),
        ("1299", "1,299"),
        ("70，100", "100"),
        ("July 21st", "july 21"),
        ("firmware v2.1", "2.1"),
        ("down to −20 °C", "-20"),
        ("TAMPA,\n  Florida", "Tampa, Florida"),
        ("2022 年 1 月 4 日", "1月4日"),
        ("使用USB接口", "usb"),
        ("北京市", "北京"),
        ("共七十人", "七十"),
        ("it’s C++", "it's c++"),
    ],
)
def test_a_keyword_is_found_however_it_is_set(text, keyword):
    assert contains(text, keyword)


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        *((text, "70") for text in ("170", "700", "70.5", "70.05", "0.70", "70,000", "-70", "B70", "1:70")),
        *((text, "70") for text in ("共170人", "为-70度", "零下70度", "共１７０人")),
        ("一百七十", "七十"),
        ("七十五", "七十"),
        ("11月4日", "1月4日"),
        ("2.1.3", "2.1"),
        ("3.10", "3.1"),
        ("10-20", "-20"),
        ("category", "cat"),
        ("unsafe", "safe"),
        ("caféine", "café"),
        ("anything", " "),
    ],
)
def test_a_part_of_a_number_or_word_is_not_it(text, keyword):
    assert not contains(text, keyword)


def test_every_group_is_needed_through_any_member():
    groups = ["pump", ["valve", "tap"], ["70"]]
    assert match_keywords("Pump, tap, 70.", groups).found == ("pump", "tap", "70")
    partly = match_keywords("Pump, tap, 170.", groups)
    assert (partly.passed, partly.recall) == (False, 2 / 3)
    assert match_keywords("Pump.", []) is None


@pytest.mark.parametrize(
    "answer", ["Two [3].", "Two【3】", "Two [1, 3]", "3. Two", "<think>3?</think>Two", "<think>3"]
)
def test_markers_and_thinking_are_no_part_of_the_answer(answer):
    assert not match_keywords(answer, ["3"]).passed
