"""Needle in a haystack: one statement or several in prose, generated or the user's own."""

import re
from itertools import islice

from edgectx.checks.benchmarks.tasks.context import GeneratorContext
from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.checks.benchmarks.tasks.phrases import digits, distinct
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText, ResizablePrompt
from edgectx.util.errors import InputError

_ANSWER_TOKENS = 64
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


def _spread(depth: float, statements: tuple[str, ...]) -> list[tuple[float, str]]:
    """The first at the depth, and the others evenly over what is left."""
    step = (100 - depth) / len(statements)
    return [(depth + index * step, statement) for index, statement in enumerate(statements)]


def _news_in(needle: str, question: str) -> str:
    """The longest stretch of the needle that does not repeat the question, so that phrasing isn't scored."""
    asked = set(_WORD.findall(question.lower()))
    stretches: list[list[re.Match[str]]] = [[]]
    repeated = 0
    for word in _WORD.finditer(needle):
        if word[0].lower() in asked:
            repeated += 1
            continue
        # A lone "the" or "in" does not end a stretch.
        if repeated > 1:
            stretches.append([])
        stretches[-1].append(word)
        repeated = 0
    longest = max(reversed(stretches), key=len)
    return needle[longest[0].start() : longest[-1].end()] if longest else ""


def own_answers(options: TaskOptions) -> tuple[str, ...]:
    """Checks the user's needles, question and answers against each other."""
    needles, question = options.own_needles, options.own_question or ""
    if not needles or not all(text.strip() for text in (question, *needles)):
        raise InputError(
            "a needle of your own needs its text and its question.", "Give --needle and --question."
        )
    if options.needles:
        raise InputError("--needles counts generated needles.", "With your own, repeat --needle for each.")
    answers = options.own_answers or tuple(_news_in(needle, question) for needle in needles)
    for answer in answers:
        if not answer.strip() or answer.lower() in question.lower():
            raise InputError(
                f"the question {question!r} gives the answer away.", "Reword it, or give another --answer."
            )
        if not any(answer.lower() in needle.lower() for needle in needles):
            raise InputError(
                f"the answer {answer!r} is in no needle.", "Give --answer as the needle words it."
            )
    return answers


def own_needle(context: GeneratorContext) -> ResizablePrompt:
    answers, needles = own_answers(context.options), context.options.own_needles
    draft = PromptText(
        template=context.phrases["needle"]["message"],
        question=context.options.own_question or "",
        prefix="",
        metric="match_all",
        answers=answers,
        rules={"asked": context.options.own_question},
        answer_tokens=_ANSWER_TOKENS + sum(map(context.template.size, needles)),
        needles=needles,
    )
    lowered = [answer.lower() for answer in answers]
    layout = context.in_prose(
        _spread(context.depth, needles),
        lambda sentence: any(answer in sentence.lower() for answer in lowered),
    )
    return draft.growing(layout)


def needle(context: GeneratorContext) -> ResizablePrompt:
    phrases, choices, count = (
        context.phrases["needle"],
        context.choices("needles"),
        context.options.needles or 1,
    )
    keys = list(islice(distinct(lambda: context.words.key(choices)), count))
    values = tuple(islice(distinct(lambda: digits(choices, 7)), count))
    statements = tuple(phrases["statement"].format(key=k, value=v) for k, v in zip(keys, values, strict=True))
    listed, many = context.phrases["comma"].join(keys), "_of_many" if count > 1 else ""
    draft = PromptText(
        template=phrases["message"],
        question=phrases["question" + many].format(keys=listed),
        prefix=phrases["prefix" + many].format(keys=listed),
        metric="match_all",
        answers=values,
        # A reply may name each key again.
        answer_tokens=max(_ANSWER_TOKENS, sum(map(context.template.size, statements))),
        needles=statements,
    )
    return draft.growing(context.in_prose(_spread(context.depth, statements)))
