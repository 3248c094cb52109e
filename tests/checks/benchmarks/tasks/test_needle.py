import pytest

from edgectx.checks.benchmarks.scoring.scorers import Mode, score_answer
from edgectx.checks.benchmarks.tasks.options import linear_depths, parse_depths, sigmoid_depths
from edgectx.prompting.corpus import load_corpus
from edgectx.util.errors import InputError
from tests.support.system import shared_file
from tests.support.tiny import CHATML

KEY = {"own_needles": ("The spare key is under the blue kettle.",), "own_question": "Where is the spare key?"}


def corpus_of(tmp_path, text):
    (tmp_path / "corpus.txt").write_text(text, encoding="utf-8")
    return load_corpus(tmp_path / "corpus.txt", None)


def test_depth_grids():
    assert linear_depths(20)[:6] == (0, 5, 11, 16, 21, 26)
    assert sigmoid_depths(5) == (0, 7.586, 50, 92.414, 100)
    assert parse_depths("100, 0,50%") == parse_depths("Linear:3") == (0, 50, 100)


@pytest.mark.parametrize(
    "text", ["", "101", "-1", "nan", "deep", "linear:0", "sigmoid:x", "linear:999999999"]
)
def test_wrong_depths_are_refused(text):
    with pytest.raises(InputError, match="--depths"):
        parse_depths(text)


def test_the_grid_has_a_question_for_each_depth_and_round(bench):
    questions = bench.task("needle", depths=(0, 12.5)).questions(1024, 2)
    assert [question.id for question in questions] == ["depth 0", "depth 12.5", "depth 0 #2", "depth 12.5 #2"]
    assert len({question.needles for question in questions}) == 4


def test_several_needles_share_what_is_left_after_the_depth(bench):
    (question,) = bench.task("needle", depths=(40,), needles=3).questions(4096, 1)
    assert [bench.depth(question, needle) for needle in question.needles] == pytest.approx(
        [40, 60, 80], abs=3
    )
    one_of_three = score_answer(
        question.metric, question.expected, question.expected["answers"][1], Mode.STRICT
    )
    assert one_of_three == pytest.approx(1 / 3)


@pytest.mark.parametrize("mode", Mode)
def test_fault_8_a_right_answer_need_not_repeat_the_whole_needle(bench, mode):
    (question,) = bench.task("needle", **KEY).questions(1024, 1)
    assert score_answer(question.metric, question.expected, "Under the blue kettle", mode) == 1
    assert score_answer(question.metric, question.expected, "The spare key is under the mat.", mode) == 0


def test_the_answer_to_a_chinese_needle_is_found_too(bench):
    task = bench.task(
        "needle", "zh", own_needles=("备用钥匙在蓝色水壶下面。",), own_question="备用钥匙在哪里？"
    )
    assert task.questions(1024, 1)[0].expected["answers"] == ["蓝色水壶下面"]


def test_filler_that_would_give_the_answer_away_is_left_out(bench, tmp_path):
    corpus = corpus_of(tmp_path, "The cat sat down. It slept Under the blue kettle. Night fell. " * 5)
    (question,) = bench.task("needle", corpus=corpus, **KEY).questions(1024, 1)
    assert question.message.lower().count("blue kettle") == 1
    with pytest.raises(InputError, match="all over the corpus"):
        bench.task("needle", corpus=corpus_of(tmp_path, "Look under the blue kettle."), **KEY).questions(
            1024, 1
        )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"own_question": None}, "its text and its question"),
        ({"own_answers": ("teapot",)}, "in no needle"),
        ({"own_answers": ("spare key",)}, "gives the answer away"),
        ({"own_question": "The spare key is under the blue kettle?"}, "gives the answer away"),
    ],
)
def test_a_needle_that_could_not_be_scored_is_refused(bench, options, cause):
    with pytest.raises(InputError, match=cause):
        bench.task("needle", **KEY | options)


def test_fault_2_the_template_and_the_bos_are_inside_the_length(bench_with):
    bench = bench_with("<|im_start|>" + "q" * 40 + CHATML)
    assert len(bench.frame.wrap(bench.tokenizer, "")) >= 60
    options = {"own_needles": ("A is 7.",), "own_question": "A?", "own_answers": ("7",), "answer_tokens": 32}
    (question,) = bench.task("needle", **options).questions(256, 1)
    assert 208 <= len(bench.tokens(question)) <= 224


@pytest.mark.parametrize("which", ["bench", "byte_pair_bench"])
def test_fault_3_the_prefix_comes_once_after_the_assistant_marker(request, which):
    bench = request.getfixturevalue(which)
    (question,) = bench.task("vt").questions(1024, 1)
    text = bench.tokenizer.decode(bench.tokens(question))
    assert text.endswith(f"assistant\n{question.answer_prefix}")
    assert text.count(question.answer_prefix) == 1
    assert bench.task("vt", answer_prefix=False).questions(1024, 1)[0].answer_prefix == ""


def test_fault_4_a_thought_that_the_template_opens_is_closed(bench_with):
    bench = bench_with(CHATML + "<think>\n\n")
    (question,) = bench.task("needle").questions(1024, 1)
    assert "<think>\n</think>\n\nThe passcode" in bench.tokenizer.decode(bench.tokens(question))


def test_fault_7_there_is_one_bos_at_the_start(bench):
    options = {"own_needles": ("The ferry leaves at dawn. <s>",), "own_question": "When does the ferry go?"}
    (question,) = bench.task("needle", depths=(50,), **options).questions(1024, 1)
    assert [at for at, token in enumerate(bench.tokens(question)) if token == bench.tokenizer.bos] == [0]


def test_fault_12_the_order_in_which_files_were_made_does_not_matter(bench, tmp_path):
    messages = set()
    for order in ("ab", "ba"):
        (tmp_path / order).mkdir()
        for name in order:
            (tmp_path / order / f"{name}.txt").write_text(f"This is file {name}. It is short.")
        messages.add(
            bench.task("needle", corpus=load_corpus(tmp_path / order, None)).questions(1024, 1)[0].message
        )
    assert len(messages) == 1


@pytest.mark.parametrize("sentence", ["河水向东流。", "河水向东流"])
def test_fault_15_a_chinese_needle_lands_at_its_depth(bench, tmp_path, sentence):
    (question,) = bench.task("needle", corpus=corpus_of(tmp_path, sentence * 200), depths=(50,)).questions(
        2048, 1
    )
    assert 45 <= bench.depth(question, question.needles[0]) <= 55
    assert "\ufffd" not in bench.tokenizer.decode(bench.tokens(question))


@pytest.mark.parametrize("book", ["pride-and-prejudice.txt", "sanguo-yanyi.txt"])
def test_a_real_book_holds_needles_at_every_depth(bench, book):
    task = bench.task(
        "needle", corpus=load_corpus(shared_file(f"texts/{book}"), None), depths=sigmoid_depths(9)
    )
    for question in task.questions(2048, 1):
        assert bench.depth(question, question.needles[0]) == pytest.approx(question.depth, abs=5)
        assert 2008 <= question.prompt_tokens + question.answer_tokens <= 2048
