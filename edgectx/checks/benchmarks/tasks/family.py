"""NeedleBench's reasoning, over invented families: a short line hidden in prose, and ancestor tracing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from math import isqrt
from typing import Literal

from edgectx.checks.benchmarks.tasks.context import GeneratorContext
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText, ResizablePrompt

Shape = Literal["chain", "tree", "graph"]

# Only what has one answer is asked. In a tree, the earliest ancestor is simply the one without a parent.
_QUESTIONS = {
    "chain": ("eldest", "ancestor", "descendant", "distance"),
    "tree": ("ancestor", "distance"),
    "graph": ("eldest", "distance"),
}
_MIN_LINKS = 4
_DEPTH_BETWEEN_NEEDLES = 10
# Room for a few steps of working.
_ANSWER_TOKENS = 256


class _Family:
    """One line of descent that is asked about. In a tree it has branches; in a graph, second parents too."""

    def __init__(self, context: GeneratorContext, shape: Shape, links: int) -> None:
        self._phrases, self._choices = context.phrases["family"], context.choices("family")
        self._names = context.words.names(context.choices("names"))
        self._people: list[str] = []
        self._by_generation: dict[int, list[str]] = defaultdict(list)
        self._pairs: set[tuple[str, str]] = set()
        self._elders: Counter[str] = Counter()
        self.generation: dict[str, int] = {}
        self.statements: list[str] = []
        self.line = [self._born(0)]
        for link in range(links):
            if shape == "chain" or len(self.line) < 4 + isqrt(link) // 2:
                self.line.append(self._add_descendant(self.line[-1]))
            elif shape == "tree" or self._choices.below(2) or not self._add_second_elder():
                self._add_descendant(self._choices.pick(self._people))

    def _born(self, generation: int) -> str:
        name = next(self._names)
        self.generation[name] = generation
        self._people.append(name)
        self._by_generation[generation].append(name)
        return name

    def _link(self, elder: str, younger: str) -> None:
        terms = self._phrases["terms"][self.generation[younger] - self.generation[elder] - 1]
        # The name decides, so that nobody is both a father and a mother.
        term = terms[sum(map(ord, elder)) % len(terms)]
        self.statements.append(
            self._choices.pick(self._phrases["statements"]).format(elder=elder, younger=younger, term=term)
        )
        self._pairs.add((elder, younger))
        self._elders[younger] += 1

    def _add_descendant(self, elder: str) -> str:
        younger = self._born(self.generation[elder] + 1 + self._choices.below(2))
        self._link(elder, younger)
        return younger

    def _add_second_elder(self) -> bool:
        """A relative already there, or a newcomer. The first of the line stays alone in its generation."""
        younger = self._choices.pick(self._people)
        generation = self.generation[younger] - 1 - self._choices.below(2)
        if generation < 1 or self._elders[younger] > 1:
            return False
        known = [name for name in self._by_generation[generation][-8:] if (name, younger) not in self._pairs]
        self._link(
            self._choices.pick(known) if known and self._choices.below(2) else self._born(generation), younger
        )
        return True

    def draft(self, kind: str, elder: str) -> PromptText:
        younger = self.line[-1]
        count = self.generation[younger] - self.generation[elder]
        return PromptText(
            template=self._phrases["message"],
            question=self._phrases[kind].format(elder=elder, younger=younger, count=count),
            prefix="",
            metric="boxed",
            answers=({"descendant": younger, "distance": str(count)}.get(kind, elder),),
            answer_tokens=_ANSWER_TOKENS,
        )


def reasoning(context: GeneratorContext) -> ResizablePrompt:
    family = _Family(context, "chain", context.options.needles or 2 + context.number % 3)
    statements = tuple(context.choices("order").shuffled(family.statements))
    needles = [
        (min(100, context.depth + index * _DEPTH_BETWEEN_NEEDLES), statement)
        for index, statement in enumerate(statements)
    ]
    return replace(family.draft("eldest", family.line[0]), needles=statements).growing(
        context.in_prose(needles)
    )


@dataclass(frozen=True)
class AncestorTracing:
    """There is no filler: a longer context holds a larger family."""

    shape: Shape

    def __call__(self, context: GeneratorContext) -> ResizablePrompt:
        kinds = _QUESTIONS[self.shape]
        kind = kinds[context.number % len(kinds)]

        def draft(links: int) -> PromptText:
            family = _Family(context, self.shape, links)
            start = 0 if self.shape == "chain" or kind == "eldest" else len(family.line) // 3
            document = context.phrases["space"].join(context.choices("order").shuffled(family.statements))
            return replace(family.draft(kind, family.line[start]), document=document)

        return ResizablePrompt(draft, _MIN_LINKS, context.template.size(draft(100).document) / 100)
