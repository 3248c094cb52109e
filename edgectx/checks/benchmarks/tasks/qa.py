"""RULER's question answering: over the user's SQuAD or HotpotQA, or over generated stand-ins."""

from collections.abc import Iterator
from itertools import chain, cycle
from string import Formatter

from edgectx.checks.benchmarks.tasks.context import GeneratorContext
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText, ResizablePrompt
from edgectx.checks.benchmarks.tasks.qa_files import QuestionSet
from edgectx.core.sample_data import Json


def _over_documents(
    context: GeneratorContext,
    gold: tuple[str, ...],
    others: Iterator[str],
    question: str,
    answers: tuple[str, ...],
    metric: str,
    rules: Json,
) -> ResizablePrompt:
    phrases = context.phrases["qa"]
    depths = (
        [context.depth] if len(gold) == 1 else context.choices("order").shuffled(context.scattered(len(gold)))
    )
    return PromptText(
        template=phrases["message"],
        question=question,
        prefix=phrases["prefix"],
        metric=metric,
        answers=answers,
        rules=rules,
        answer_tokens=32,
        needles=gold,
    ).growing(context.among(others, list(zip(depths, gold, strict=True)), "\n\n", phrases["heading"]))


def from_file(questions: QuestionSet, context: GeneratorContext) -> ResizablePrompt:
    """The distractors are the item's own neighbours, then all others, and start over when they run out."""
    item, choices = questions.items[context.number], context.choices("distractors")
    near = [paragraph for paragraph in choices.shuffled(item.neighbours) if paragraph not in item.gold]
    used = {*near, *item.gold}
    far = (paragraph for paragraph in choices.shuffled(questions.paragraphs) if paragraph not in used)
    return _over_documents(
        context, item.gold, cycle(chain(near, far)), item.question, item.answers, "match_part", {}
    )


def _invent(template: str, names: Iterator[str]) -> dict[str, str]:
    return {slot: next(names) for _, slot, _, _ in Formatter().parse(template) if slot}


def _stand_in(context: GeneratorContext, hops: str) -> ResizablePrompt:
    phrases, names = context.phrases["qa"], context.words.names(context.choices("names"))
    town = _invent(phrases["town"], names)
    facts = town | _invent(phrases["person"], names) | {"person": town["founder"]}
    templates = [phrases["town"], phrases["person"]][: 1 if hops == "one_hop" else 2]
    slot, wording = context.choices("question").pick(list(phrases[hops].items()))
    question = wording.format(**facts)
    others = (template.format(**_invent(template, names)) for template in cycle(templates))
    gold = tuple(template.format(**facts) for template in templates)
    # A reply may name the founder on its way to the answer.
    asked = question if hops == "one_hop" else f"{question} {town['founder']}"
    rules = {"asked": asked, "lookalike": context.words.name_pattern}
    return _over_documents(context, gold, others, question, (facts[slot],), "match_all", rules)


def one_hop_stand_in(context: GeneratorContext) -> ResizablePrompt:
    return _stand_in(context, "one_hop")


def two_hop_stand_in(context: GeneratorContext) -> ResizablePrompt:
    return _stand_in(context, "two_hops")
