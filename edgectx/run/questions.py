"""Puts one question to the engine, and grades its answer on the host."""

from collections.abc import Callable

from edgectx.engines.engine import Engine, Step
from edgectx.samples import Json, Kind, Unmeasured
from edgectx.search.actions import Question
from edgectx.tasks.chat import Chats
from edgectx.tasks.exam import Exam, Grade
from edgectx.tasks.trial import Prompt


def put(
    question: Question, exam: Exam, chats: Chats, engine: Engine, step: Step, keep: Callable[[Prompt], None]
) -> Json:
    """The sample's data. `keep` is given the prompt, to store."""
    number, length = question.number, question.length
    item = exam.item(length, number) if question.kind is Kind.QUESTION else exam.control(number)
    if isinstance(item, Unmeasured):
        return {"unmeasured": item.reason}
    prompt = chats.prompt_for(item)
    asked = {"id": item.id, "key": item.key, "prompt_tokens": len(prompt), "prompt_sha256": prompt.sha256}
    if (size := len(prompt) + item.answer_tokens) > length:
        return asked | {"unmeasured": f"with its answer it needs {size} tokens, and has {length}"}
    keep(prompt)
    reply = engine.ask(step, item, prompt)
    if "death" in reply:
        return asked | reply
    tokens, cut = reply.get("tokens"), reply["ended_at"] is None
    answer = reply["text"] if tokens is None else chats.tokenizer.decode(tokens[: reply["ended_at"]])
    grade = Grade(Unmeasured(reply["invalid"])) if reply.get("invalid") else exam.grade(item, answer, cut)
    score = (
        {"unscored": grade.score.reason} if isinstance(grade.score, Unmeasured) else {"score": grade.score}
    )
    measured = {name: value for name, value in reply.items() if name not in ("tokens", "text")}
    return asked | measured | score | {"answer": answer, "cut": cut, "grading": grade.detail}
