import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgectx.checks.benchmarks.scoring.scorers import SCORERS, Mode, score_answer
from edgectx.checks.questions.reply import cut_off_in_thinking, without_echo

KEY, VALUE = "455ac762-7428-4656-b3ee-4d3b5a104129", "1ee34dc4-3b04-4a8b-805b-fdc94e7ed827"
PLACES = {"classes": ["City", "Other location", "location", "Date"], "first_line": True}


def both(metric, answers, reply, **rules):
    expected = {"answers": [answers] if isinstance(answers, str) else answers, **rules}
    return pytest.approx(tuple(score_answer(metric, expected, reply, mode) for mode in Mode), abs=1e-6)


@pytest.mark.parametrize(
    ("metric", "answers", "reply", "scores"),
    [
        ("match_all", ["1234567", "7654321"], "x1234567", (0.5, 0)),
        ("match_all", ["1234567", "7654321"], "1. 7654321\n2. 1111111", (0.5, 0.5)),
        ("match_all", ["1234567", "7654321"], "1234567,7654321.", (1, 1)),
        ("match_all", "1234567", "密码是1234567。", (1, 1)),
        ("match_all", "250", "1,250 or 250.5", (1, 0)),
        ("match_all", ["ABCDE", "FGHIJ"], "abcde and FGHIJ", (1, 1)),
        ("match_all", ["ABCDE", "FGHIJ"], "ABCDE FGHIJ KLMNO", (1, 0)),
        ("match_part", ["1234567", "7654321"], "x1234567", (1, 0)),
        ("match_part", ["Paris", "the capital"], " It is in paris.", (1, 1)),
        ("match_part", "John F. Kennedy", "John F. Kennedy", (1, 1)),
        ("match_part", "yes", "Yes, both are.", (1, 1)),
        ("match_words", ["art", "pear"], " 1. party 2. pear", (1, 0.5)),
        ("match_words", ["art", "pear"], "They are: **art** and pear. These occur most.", (1, 1)),
        ("match_words", ["art", "pear"], "art pear plum", (1, 0)),
        ("match_words", ["红灯笼", "旧茶壶"], "红灯笼和旧茶壶。", (1, 1)),
        ("match_words", ["红灯笼", "旧茶壶"], "红灯笼、新茶壶、旧茶壶", (1, 0)),
        ("keywords", "Bakeluri", "bakeluri", (0, 1)),
        ("boxed", "Bakeluri", r"\boxed{Rimoza} or rather \boxed{\text{'Bakeluri'}}", (1, 1)),
        ("boxed", "Bakeluri", "Bakeluri", (0, 0)),
        ("f1", "a red fox", "The red fox, obviously.", (0.8, 0.8)),
        ("f1", ["a dog", "red fox"], "red fox", (1, 1)),
        ("longbench_rouge", "red fox runs. blue sky", "red red fox. blue", (0.75, 0.75)),
        ("longbench_rouge", "red fox", "", (0, 0)),
        ("rouge_1", "The cat sat on the mat", "the mat, the CAT", (0.8, 0.8)),
        ("rouge_2", "The cat sat on the mat", "the mat, the CAT", (0.5, 0.5)),
        ("rouge_l", "The cat sat on the mat", "the mat, the CAT", (0.4, 0.4)),
        ("code_similarity", "return x + 1", "\n```python\n# add\nreturn x + 2\nreturn x + 1", (0.92, 0.92)),
        ("number", "Paragraph 7", "Paragraph 7 or 12", (0.5, 0)),
        ("number", "段落27", "段落27", (1, 1)),
        ("number", "8", "eighteen, or 18", (0, 0)),
        ("longbench_choice", "B", "The correct answer is A. No: **The correct answer is (B)**", (1, 0)),
        ("longbench_choice", "B", "The correct answer is (B) the vitamin D", (1, 1)),
        ("longbench_choice", "B", "B", (0, 1)),
        ("leval_choice", "B", "B and C", (1, 0)),
        ("leval_choice", "C", "C. vitamin D", (1, 1)),
        ("leval_choice", "A", "A storm hit the town.", (1, 0)),
        ("leval_choice", "A", " ", (0, 0)),
        ("leval_choice", "B", "答案是B。", (1, 1)),
        ("leval_choices", "ABD", "A", (0.25, 0)),
        ("leval_choices", "BD", "DB", (1, 1)),
        ("leval_choices", "AC", "A. Raise it\nC. Lower it", (1, 1)),
        ("leval_choices", "BCD", "B, C, D", (0.25, 1)),
        ("leval_choices", "A", "A. up B. down C. left", (0, 0)),
        ("leval_sum", "The answer is 1200", "So 3 times 400. The answer is $1,200.", (1, 1)),
        ("leval_sum", "18", "She earns 9 * 2 = 18 dollars.", (1, 1)),
        ("leval_sum", "18", "The answer is -18.5", (1, 0)),
        ("leval_sum", "18", "no idea", (0, 0)),
        ("leval_output", "[1, 2]", "So the final output is [1.0, 2.0].", (1, 1)),
        ("leval_output", "1", "It prints the number 15", (1, 0)),
        ("leval_output", "7", "7 is wrong, as one can see: it prints nothing", (0, 0)),
        ("leval_verdicts", "True [fact: False]", "It is true. [fact: True]", (0.5, 0.5)),
        ("leval_verdicts", "True [fact: False]", "True", (0.5, 0.5)),
        ("leval_verdicts", "True", "True or false? That is not true.", (1, 0)),
        ("leval_exam", "The role of art", "It was the role of ART.\nThen sports.", (1, 1)),
        ("leval_exam", "The role of art", "Sports\nThe role of art", (0, 0)),
        ("leval_exam", "The role of art", "Sports, music, the role of art and cooking", (1, 0)),
    ],
)
def test_compatible_and_strict_scores(metric, answers, reply, scores):
    assert both(metric, answers, reply) == scores


@pytest.mark.slow
def test_chinese_is_scored_by_its_words():
    assert both("f1_zh", "厦门大学。", "在厦门大学举办") == (0.5, 0.5)
    assert both("longbench_rouge_zh", "厦门大学", "在厦门大学举办") == (0.5, 0.5)


@pytest.mark.parametrize(
    ("reply", "scores"),
    [("\nOther location\nCity", (1, 1)), ("City or Other location", (0.5, 0)), ("location", (0, 0))],
)
def test_classification_reads_the_first_line(reply, scores):
    assert both("classification", "Other location", reply, **PLACES) == scores


def test_repeating_the_question_s_key_is_no_guess():
    assert both("match_all", VALUE, f"For {KEY} it is {VALUE}", asked=f"What is it for {KEY}?") == (1, 1)
    assert both("match_all", VALUE, f"{KEY} or {VALUE}") == (1, 0)


def test_answers_to_several_questions_must_not_be_swapped():
    assert both("match_all", ["11111", "22222", "33333"], "22222, 11111, 33333", ordered=True) == (1, 1 / 3)


def test_fault_1_an_echo_of_the_prompt_is_no_answer():
    reply = without_echo("The locker code is 4471902 . Code ? no idea", "The locker code is 4471902. Code?")
    assert reply == " no idea"
    assert both("match_all", "4471902", reply) == (0, 0)


@pytest.mark.parametrize(
    ("reply", "score", "cut_off"),
    [
        ("<think>maybe 4471902", 0, True),
        ("<think>4471902?</think>It is 1000001", 0, False),
        ("<think>1000001?</think>It is 4471902", 1, False),
        ("4471902?</think>It is 1000001", 0, False),
        ("<think>a</think>Hm.<think>4471902", 0, True),
        ("[THINK]4471902[/THINK]No.", 0, False),
        ("<|channel|>analysis<|message|>4471902<|end|><|channel|>final<|message|>No.", 0, False),
    ],
)
def test_fault_4_thinking_is_never_scored(reply, score, cut_off):
    assert both("match_all", "4471902", reply) == (score, score)
    assert cut_off_in_thinking(reply) == cut_off


@pytest.mark.parametrize(
    ("metric", "gold", "reply"),
    [
        ("match_part", "no", "I do not know"),
        ("match_part", "no", "No idea."),
        ("match_part", ["Paris", "."], "It is in Rome."),
        ("leval_exam", ".", "It is in Rome."),
        ("match_all", "4471902", "144719025"),
        ("match_all", "4471902", "4471902, 8812345 or 5550123"),
    ],
)
def test_fault_9_strict_mode_gives_nothing_for_a_chance_substring(metric, gold, reply):
    assert both(metric, gold, reply) == (1, 0)


def test_fault_10_free_text_misses_right_replies_and_is_marked_as_unfit_for_a_gate():
    assert both("match_part", "1,250 seated", "It seats 1,250.") == (0, 0)
    assert SCORERS["match_part"].free_text
    assert not SCORERS["match_all"].free_text


def test_fault_18_strict_mode_reads_the_letter_meant_and_never_guesses():
    assert both("leval_choice", "C", "Answer: C") == (0, 1)
    assert both("leval_choice", "A", "unsure") == (1, 0)


def test_an_empty_reply_earns_nothing():
    for metric in SCORERS:
        assert both(metric, "A 7 true", "", classes=["A 7 true"]) == (0, 0), metric


@pytest.mark.slow
@settings(max_examples=40)
@given(
    st.text("AB1 .,-\n{}[]\\河true", max_size=30), st.text("AB1 .,-\n[]\\河", min_size=1).filter(str.strip)
)
def test_any_reply_scores_from_0_to_1(reply, gold):
    for metric in SCORERS:
        assert all(0 <= score_answer(metric, {"answers": [gold]}, reply, mode) <= 1 for mode in Mode)


def test_an_echo_that_ran_out_of_room_is_no_answer_either():
    prompt = "[1] The locker code is 4471902, and the door opens inward. What is the code?"
    assert without_echo(prompt[:50], prompt) == ""
    assert without_echo("The locker code is 4471902, and the door opens inward.", prompt)
