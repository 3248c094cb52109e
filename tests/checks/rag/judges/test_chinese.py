"""Chinese answers, which leave out what the question has said."""

import pytest

from edgectx.checks.rag.grading.gses import grade_gses, key_points
from edgectx.checks.rag.grading.keywords import credit_keywords
from edgectx.checks.rag.grading.polar import spelt_out, topic_of
from edgectx.checks.rag.grading.refusal import is_refusal
from edgectx.checks.rag.judges.nli import NliJudge
from edgectx.util.progress import Progress

PAIRING = ("怎样让耳机进入配对模式？", "长按电源键5秒即可进入配对模式。")
BLADE = ("切割机的刀片是什么材质？", "硬质合金。")
RANGE = ("电焊机的工作环境温度范围是多少？", "工作环境温度为-10℃至40℃。")
COLD = ("What is the lowest operating temperature?", "The lowest operating temperature is -20 °C.")


@pytest.fixture(scope="module")
def judge():
    return NliJudge(None, Progress())


@pytest.fixture
def passes(judge):
    return lambda case, answer: grade_gses(case[0], answer, key_points(*case, (), judge), judge).passed


@pytest.mark.parametrize(
    ("question", "answer", "meant"),
    [
        ("保修包括电池吗？", "不包括。", "保修不包括电池。"),
        ("智能锁支持在不联网时开门吗？", "支持。", "智能锁支持在不联网时开门。"),
        ("操作时可以戴手套吗？", "不能戴。", "操作时不可以戴手套。"),
        ("它支持蓝牙和红外吗？", "支持红外。", None),
        ("它不能水洗吗？", "是的。", None),
    ],
)
def test_repeating_the_verb_says_yes_and_denying_it_says_no(question, answer, meant):
    assert spelt_out(question, answer) == meant


def test_only_an_open_question_lends_its_topic():
    assert topic_of("油箱容量是多少？", "85升") == "油箱容量是85升"
    # As a statement, it would make the point for any answer.
    assert topic_of("有什么办法能水洗吗？") is None


@pytest.mark.planted("a keyword is said of something else, and the question gets another answer")
@pytest.mark.parametrize(
    ("question", "keyword", "wrong", "right"),
    [
        ("满载时能飞多少分钟？", "18", "空载能飞18分钟，满载只有9分钟。", "空载能飞25分钟，满载只有18分钟。"),
        ("镜片用什么擦拭？", "乙醇", "乙醇只能擦外壳，镜片要用丙酮。", "用棉签蘸取乙醇，轻轻擦拭镜片。"),
        ("水箱能装多少水？", "3", "接水盘能装3升，水箱能装5升。", "接水盘能装5升，水箱能装3升。"),
        ("内胆用什么清洗？", "海绵", "外壳用海绵擦，内胆用百洁布。", "请用海绵，内胆不要用钢丝球。"),
        (
            "What should the chain be cleaned with?",
            "degreaser",
            "Degreaser is for the rims; the chain should be cleaned with soapy water.",
            "Apply degreaser to a rag and run the chain through it.",
        ),
    ],
)
def test_a_keyword_must_be_said_of_what_was_asked(question, keyword, wrong, right):
    assert credit_keywords(wrong, [keyword], question).withheld == {keyword: "misplaced"}
    assert credit_keywords(right, [keyword], question).passed


@pytest.mark.planted("a keyword is denied after a condition")
def test_a_denial_is_excused_only_within_its_condition():
    assert credit_keywords("焊铝时禁止使用氩气。", ["氩气"], "焊铝用什么气体？").withheld == {
        "氩气": "denied"
    }
    assert credit_keywords("不用时请关闭气阀。", ["气阀"], "收工要关什么？").passed


def test_a_numeral_within_a_word_is_not_an_attempt_to_answer():
    assert is_refusal("十分抱歉，我无法回答您的问题。", "喷头是哪里生产的？")
    assert not is_refusal("抱歉，我无法确定，十分钟吧。", "预热要多久？")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "answer"),
    [
        (PAIRING, "长按电源键5秒。"),
        (BLADE, "刀片由硬质合金制成。"),
        (RANGE, "-10℃到40℃。"),
        (("叉车的额定载重是多少？", "叉车的额定载重为2吨。"), "2000公斤。"),
        (COLD, "It works down to minus 20 degrees Celsius."),
    ],
)
def test_an_answer_need_not_repeat_the_question(passes, case, answer):
    assert passes(case, answer)


@pytest.mark.slow
@pytest.mark.planted("the question's words make the point for a wrong answer")
@pytest.mark.parametrize(
    ("case", "answer"),
    [
        (PAIRING, "长按音量键5秒。"),
        (PAIRING, "长按电源键5秒会关机，配对需要双击触控区。"),
        (PAIRING, "耳机有黑白两色。"),
        (("除湿机的水箱满了会怎样？", "水箱满后除湿机会自动停机。"), "会自动排水。"),
        (BLADE, "刀片是高速钢的。"),
        (RANGE, "10℃至40℃。"),
        (COLD, "The lowest storage temperature is -20 °C."),
    ],
)
def test_the_question_does_not_make_the_point(passes, case, answer):
    assert not passes(case, answer)


@pytest.mark.slow
@pytest.mark.planted("an answer that says something is lacking passes for a refusal")
def test_only_a_lack_of_information_is_a_refusal(judge):
    answers = ("没有信号。", "资料里没写，不过进了电梯就听不清了。", "翻遍了手册，没有相关记录。")
    assert [judge.refuses("电梯里信号怎么样？", each) for each in answers] == [False, False, True]
