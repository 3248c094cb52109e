"""NeedleBench's retrieval: one invented fact in prose, or one at each of many depths."""

from dataclasses import dataclass

from edgectx.checks.benchmarks.tasks.context import GeneratorContext
from edgectx.checks.benchmarks.tasks.options import linear_depths
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText, ResizablePrompt

_FACTS = 11


@dataclass(frozen=True)
class _Fact:
    statement: str
    question: str
    prefix: str
    name: str


def _facts(context: GeneratorContext, count: int) -> list[_Fact]:
    choices, names = context.choices("facts"), context.words.names(context.choices("names"))
    facts = []
    for _ in range(count):
        wording, place, name = choices.pick(context.phrases["needlebench"]["facts"]), next(names), next(names)
        worded = {part: text.format(place=place, name=name) for part, text in wording.items()}
        facts.append(_Fact(**worded, name=name))
    return facts


def single_retrieval(context: GeneratorContext) -> ResizablePrompt:
    (fact,) = _facts(context, 1)
    return PromptText(
        template=context.phrases["needlebench"]["message"],
        question=fact.question,
        prefix=fact.prefix,
        metric="keywords",
        answers=(fact.name,),
        rules={"asked": fact.question, "lookalike": context.words.name_pattern},
        answer_tokens=64,
        needles=(fact.statement,),
    ).growing(context.in_prose([(context.depth, fact.statement)]))


def multiple_retrieval(context: GeneratorContext) -> ResizablePrompt:
    phrases, facts = context.phrases["needlebench"], _facts(context, context.options.needles or _FACTS)
    # Asked in the text's order, an answer could be had by copying the name after the last one.
    asked = context.choices("order").shuffled(facts)
    listed = "\n".join(f"{number}. {fact.question}" for number, fact in enumerate(asked, 1))
    statements = tuple(fact.statement for fact in facts)
    return PromptText(
        template=phrases["message"],
        question=phrases["question_of_many"].format(questions=listed),
        prefix=phrases["prefix_of_many"],
        metric="keywords",
        answers=tuple(fact.name for fact in asked),
        rules={"asked": listed, "lookalike": context.words.name_pattern, "ordered": True},
        answer_tokens=20 * len(facts),
        needles=statements,
    ).growing(context.in_prose(list(zip(linear_depths(len(facts)), statements, strict=True))))
