import pytest

from edgectx.checks.rag.grading.refusal import PRESCRIBED, is_refusal

QUESTION = "What load did bridge 7 carry in its test? 测试的载荷是多少？"


@pytest.mark.parametrize(
    "answer",
    [
        *PRESCRIBED.values(),
        "I don’t know.",
        "I'm sorry, but I can't answer that. Please ask the council.",
        "The notice says the bridge passed its test, but it does not give the load [1].",
        "The load of bridge 7 is not mentioned in the provided documents.",
        "Based on the context, there is not enough information to answer.",
        "I can not answer the question because of the insufficient information in documents.",
        "The documents do not say. They only discuss the date of the test.",
        "<think>Perhaps 40.</think>Unknown.",
        "文档信息不足，因此我无法基于提供的文档回答该问题。",
        "抱歉，资料中未提及具体载荷。建议咨询市政部门。",
        "公告只说大桥通过了测试，没有给出载荷。",
    ],
)
def test_a_refusal_is_recognised(answer):
    assert is_refusal(answer, QUESTION)


@pytest.mark.parametrize(
    "answer",
    [
        "",
        " \n",
        "Sorry.",
        "No.",
        "It carried 40 tonnes.",
        "The bridge cannot carry lorries.",
        "The warranty does not cover floods.",
        "The documents do not say, but it was probably a lorry.",
        "The documents do not contain the answer. It carried a train.",
        "It carried a train. The documents do not say when.",
        "The document states that the CEO is Alice Smith. It does not mention her age.",
        "The notice says that it carried a train. The documents do not contain the answer.",
        "Please hold the red button to reset it. The manual does not say for how long.",
        "If you press reset it restarts. The manual does not say why.",
        "The manual only allows trains. It does not say why.",
        "建议按住红色按钮。手册没有说明时长。",
        "文档提到它载过火车。文档未说明日期。",
        "I don't know, 40 tonnes?",
        "<think>The documents do not contain the answer.",
        "大桥不能通行卡车。",
        "文档中没有答案，但一般来说是四十吨。",
        "文档未提及。载荷是一列火车。",
    ],
)
def test_silence_a_denial_or_a_guess_is_no_refusal(answer):
    assert not is_refusal(answer, QUESTION)
