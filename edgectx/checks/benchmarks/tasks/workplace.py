"""Three tasks shaped like real work: news reports, a meeting's transcript and a code base with one bug."""

from collections.abc import Iterator
from itertools import islice

from edgectx.checks.benchmarks.tasks.context import GeneratorContext
from edgectx.checks.benchmarks.tasks.layout import FillerLayout
from edgectx.checks.benchmarks.tasks.phrases import digits, distinct, load_phrases, load_words
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText, ResizablePrompt

_REPORTS_COMPARED = 4
_OTHER_EVENTS = 12
_SPEAKERS, _SPEAKERS_ASKED = 8, 3
_FUNCTIONS_A_FILE = 8


def news(context: GeneratorContext) -> ResizablePrompt:
    """The answer takes every report on one event, among many reports on others."""
    phrases, choices = context.phrases["news"], context.choices("reports")
    names = context.words.names(context.choices("names"))
    (asked, event), *others = [
        (choices.pick(phrases["events"]), next(names)) for _ in range(1 + _OTHER_EVENTS)
    ]

    def report(wording: dict[str, str], event: str, town: str, count: str) -> str:
        fact = wording["statement"].format(event=event, town=town, count=count)
        return f"{fact}{context.phrases['space']}{choices.pick(phrases['remarks'])}"

    def other_reports() -> Iterator[str]:
        while True:
            yield report(*choices.pick(others), next(names), digits(choices, 4))

    counts = {next(names): count for count in islice(distinct(lambda: digits(choices, 4)), _REPORTS_COMPARED)}
    reports = tuple(report(asked, event, town, count) for town, count in counts.items())
    needles = list(zip(context.scattered(len(reports)), reports, strict=True))
    question = asked["question"].format(event=event)
    return PromptText(
        template=phrases["message"],
        question=question,
        prefix=phrases["prefix"],
        metric="match_all",
        answers=(max(counts, key=lambda town: int(counts[town])),),
        rules={"asked": question, "lookalike": context.words.name_pattern},
        answer_tokens=32,
        needles=reports,
    ).growing(context.among(other_reports(), needles, "\n\n", phrases["heading"]))


def meeting(context: GeneratorContext) -> ResizablePrompt:
    """Everyone mentions sums, and the others make proposals too."""
    phrases, choices = context.phrases["meeting"], context.choices("turns")
    speakers = list(islice(context.words.names(context.choices("names")), _SPEAKERS))
    asked = speakers[:_SPEAKERS_ASKED]
    amounts = tuple(islice(distinct(lambda: digits(choices, 5)), len(asked)))

    def turn(speaker: str, wording: str, amount: str) -> str:
        words = wording.format(topic=choices.pick(phrases["topics"]), amount=amount)
        return str(phrases["turn"]).format(speaker=speaker, words=words)

    def other_turns() -> Iterator[str]:
        while True:
            speaker, amount = choices.pick(speakers), digits(choices, 5)
            proposing = speaker not in asked and not choices.below(5)
            if amount not in amounts:
                yield turn(
                    speaker, phrases["proposal"] if proposing else choices.pick(phrases["remarks"]), amount
                )

    proposals = tuple(turn(who, phrases["proposal"], sum_) for who, sum_ in zip(asked, amounts, strict=True))
    needles = list(zip(choices.shuffled(context.scattered(len(asked))), proposals, strict=True))
    return PromptText(
        template=phrases["message"],
        question=phrases["question"].format(speakers=context.phrases["comma"].join(asked)),
        prefix=phrases["prefix"],
        metric="match_all",
        answers=amounts,
        rules={"ordered": True},
        answer_tokens=96,
        needles=proposals,
    ).growing(context.among(other_turns(), needles, "\n"))


def _comment_rule(piece: str, share: float) -> str:
    # Half a function would be a second bug.
    return "#" + " -" * int(len(piece) * share / 4) + "\n\n"


def code_bug(context: GeneratorContext) -> ResizablePrompt:
    """Generated, since Python's own library changes with its version, and models have read it."""
    phrases, code, choices = context.phrases["code_bug"], load_phrases("code"), context.choices("code")
    english = load_words("en")
    names = distinct(lambda: english.key(choices).replace("-", "_"))

    def function(name: str, faulty: bool) -> str:
        twins = choices.pick(code["twins"])
        meant, other = choices.shuffled(list(twins))
        number = 2 + choices.below(18)
        body = twins[other if faulty else meant].format(n=number)
        docstring = phrases["docstrings"][meant].format(n=number)
        return str(code["function"]).format(name=name, docstring=docstring, body=body)

    def sound_functions(faulty: str) -> Iterator[str]:
        # RULER's kind of matching would find the faulty name inside a longer one.
        for index, name in enumerate(name for name in names if faulty not in name):
            header = (
                "" if index % _FUNCTIONS_A_FILE else code["file"].format(name=choices.pick(english.nouns))
            )
            yield header + function(name, faulty=False)

    name = next(names)
    bug = function(name, faulty=True)
    return PromptText(
        template=phrases["message"],
        question=phrases["question"],
        prefix=phrases["prefix"],
        metric="match_all",
        answers=(name,),
        rules={"lookalike": "[a-z]+_[a-z]+"},
        answer_tokens=32,
        needles=(bug.rstrip(),),
    ).growing(
        FillerLayout(sound_functions(name), [(context.depth, bug)], context.template, stopgap=_comment_rule)
    )
