"""RULER's retrieval: its eight needle tasks, and variable tracking."""

import string
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Literal

from edgectx.checks.benchmarks.tasks.context import GeneratorContext
from edgectx.checks.benchmarks.tasks.layout import FillerLayout
from edgectx.checks.benchmarks.tasks.phrases import digits, distinct, letters, random_uuid
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText, ResizablePrompt
from edgectx.util.seeded import Seeded

_VARIABLES = 5


def _in_noise(context: GeneratorContext, needles: list[tuple[float, str]]) -> FillerLayout:
    return context.among(repeat(context.phrases["noise"]), needles, "\n")


@dataclass(frozen=True)
class Niah:
    haystack: Literal["noise", "prose", "decoys"]
    key_kind: Literal["words", "uuids"] = "words"
    value_kind: Literal["numbers", "uuids"] = "numbers"
    keys: int = 1
    values_a_key: int = 1
    keys_asked: int = 1

    @property
    def has_one_answer(self) -> bool:
        return self.values_a_key * self.keys_asked == 1

    def _key(self, context: GeneratorContext, choices: Seeded) -> str:
        return random_uuid(choices) if self.key_kind == "uuids" else context.words.key(choices)

    def _value(self, choices: Seeded) -> str:
        return random_uuid(choices) if self.value_kind == "uuids" else digits(choices, 7)

    def _statement(self, context: GeneratorContext, key: str, value: str) -> str:
        phrases = context.phrases["niah"]
        return str(phrases["statement"]).format(kind=phrases[self.value_kind], key=key, value=value)

    def _decoys(self, context: GeneratorContext, taken: set[str]) -> Iterator[str]:
        choices = context.choices("decoys")
        while True:
            key, value = self._key(context, choices), self._value(choices)
            if key not in taken and value not in taken:
                yield self._statement(context, key, value)

    def __call__(self, context: GeneratorContext) -> ResizablePrompt:
        phrases, choices = context.phrases["niah"], context.choices("needles")
        keys = list(islice(distinct(lambda: self._key(context, choices)), self.keys))
        values = distinct(lambda: self._value(choices))
        pairs = [(key, next(values)) for key in keys for _ in range(self.values_a_key)]
        statements = [self._statement(context, *pair) for pair in pairs]
        depths = choices.shuffled(context.scattered(len(pairs)))
        if self.has_one_answer:
            depths[0] = context.depth
        needles = list(zip(depths, statements, strict=True))
        if self.haystack == "decoys":
            layout = context.among(
                self._decoys(context, {word for pair in pairs for word in pair}), needles, "\n"
            )
        else:
            layout = _in_noise(context, needles) if self.haystack == "noise" else context.in_prose(needles)
        asked, many = keys[: self.keys_asked], "" if self.has_one_answer else "_of_many"
        slots = {"kind": phrases[self.value_kind], "keys": context.phrases["comma"].join(asked)}
        question = phrases["question" + many].format(**slots)
        return PromptText(
            template=phrases["message"].replace("{kind}", slots["kind"]),
            question=question,
            prefix=phrases["prefix" + many].format(**slots),
            metric="match_all",
            answers=tuple(value for key, value in pairs if key in asked),
            rules={"asked": question},
            answer_tokens=128,
            needles=tuple(statements),
        ).growing(layout)


NIAH_TASKS = {
    "niah_single_1": Niah("noise"),
    "niah_single_2": Niah("prose"),
    "niah_single_3": Niah("prose", value_kind="uuids"),
    "niah_multikey_1": Niah("prose", keys=4),
    "niah_multikey_2": Niah("decoys"),
    "niah_multikey_3": Niah("decoys", "uuids", "uuids"),
    "niah_multivalue": Niah("prose", values_a_key=4),
    "niah_multiquery": Niah("prose", keys=4, keys_asked=4),
}


def variable_tracking(context: GeneratorContext) -> ResizablePrompt:
    phrases, choices = context.phrases["vt"], context.choices("needles")
    names = tuple(islice(distinct(lambda: letters(choices, string.ascii_uppercase, 5)), _VARIABLES))
    number = digits(choices, 5)
    statements = tuple(
        phrases["statement"].format(name=name, value=value)
        for name, value in zip(names, (number, *names), strict=False)
    )
    return PromptText(
        template=phrases["message"],
        question=phrases["question"].format(value=number),
        prefix=phrases["prefix"].format(value=number, count=_VARIABLES),
        metric="match_all",
        answers=names,
        answer_tokens=30,
        needles=statements,
    ).growing(_in_noise(context, list(zip(context.scattered(_VARIABLES), statements, strict=True))))
