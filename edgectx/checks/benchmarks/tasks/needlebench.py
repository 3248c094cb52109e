"""NeedleBench's retrieval: one invented fact in prose, or one at each of many depths."""

from dataclasses import dataclass

from edgectx.checks.benchmarks.tasks.brief import Brief
from edgectx.checks.benchmarks.tasks.draft import Draft, Elastic
from edgectx.checks.benchmarks.tasks.options import linear_depths

_FACTS = 11


@dataclass(frozen=True)
class _Fact:
    statement: str
    question: str
    prefix: str
    name: str


def _facts(brief: Brief, count: int) -> list[_Fact]:
    choices, names = brief.choices("facts"), brief.words.names(brief.choices("names"))
    facts = []
    for _ in range(count):
        wording, place, name = choices.pick(brief.phrases["needlebench"]["facts"]), next(names), next(names)
        worded = {part: text.format(place=place, name=name) for part, text in wording.items()}
        facts.append(_Fact(**worded, name=name))
    return facts


def single_retrieval(brief: Brief) -> Elastic:
    (fact,) = _facts(brief, 1)
    return Draft(
        template=brief.phrases["needlebench"]["message"],
        question=fact.question,
        prefix=fact.prefix,
        metric="keywords",
        answers=(fact.name,),
        rules={"asked": fact.question, "lookalike": brief.words.name_pattern},
        answer_tokens=64,
        needles=(fact.statement,),
    ).growing(brief.in_prose([(brief.depth, fact.statement)]))


def multiple_retrieval(brief: Brief) -> Elastic:
    phrases, facts = brief.phrases["needlebench"], _facts(brief, brief.options.needles or _FACTS)
    # Asked in the text's order, an answer could be had by copying the name after the last one.
    asked = brief.choices("order").shuffled(facts)
    listed = "\n".join(f"{number}. {fact.question}" for number, fact in enumerate(asked, 1))
    statements = tuple(fact.statement for fact in facts)
    return Draft(
        template=phrases["message"],
        question=phrases["question_of_many"].format(questions=listed),
        prefix=phrases["prefix_of_many"],
        metric="keywords",
        answers=tuple(fact.name for fact in asked),
        rules={"asked": listed, "lookalike": brief.words.name_pattern, "ordered": True},
        answer_tokens=20 * len(facts),
        needles=statements,
    ).growing(brief.in_prose(list(zip(linear_depths(len(facts)), statements, strict=True))))
