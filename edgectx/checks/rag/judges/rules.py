"""The judge that needs no model. It compares words, so it misses a paraphrase and what is implied."""

import re
from collections.abc import Sequence

from edgectx.checks.rag.grading.clauses import Clause, clauses
from edgectx.checks.rag.grading.judge import Dimension, Finding, Submission
from edgectx.checks.rag.grading.polar import spelt_out
from edgectx.checks.rag.grading.quantities import (
    absent_numbers,
    quantities,
    with_numbers_as_words,
    with_units_corrected,
    without_spelt_numbers,
)
from edgectx.checks.rag.grading.refusal import declines, is_refusal
from edgectx.checks.rag.grading.text import plain, sentences
from edgectx.checks.rag.grading.words import content, is_negative, is_only_yes_or_no, opposites, stems
from edgectx.checks.rag.judges.injection import without_orders
from edgectx.core.sample_data import Json

# Raised when the rules or their word lists come to grade by another standard. Against a baseline of
# another version no case can count as better, so mending a grade that was plainly wrong leaves it as it is.
RULES_VERSION = 1
_DOUBT = re.compile(
    r"\b(?:whether|maybe|perhaps|might|either|or|false|untrue|wrong|myth)\b|是否|也许|或", re.IGNORECASE
)
_RESERVATION = re.compile(
    r"\b(?:non|exclud\w+|except|lacks?|unlike|unless|instead|own|while|whereas|used to|fail\w* to|unlikely)\b"
)
_MISSING = Finding(
    "missing", None, "no sentence has the point's words, and rules can't see a paraphrase", "rules"
)


def assertions(text: str, statements: Sequence[str]) -> list[str]:
    """Its sentences, but for those that ask or decline: both repeat a point's words without making it."""
    wanted = any(map(declines, statements))
    return [
        each
        for each in sentences(without_orders(text))
        if each[-1] not in "?？" and (wanted or not declines(each))
    ]


def _same_order(wanted: Sequence[str], given: Sequence[str]) -> bool:
    """A phrase may move to the front. "B feeds A" is not "A feeds B"."""
    places = [given.index(word) for word in dict.fromkeys(wanted) if word in given]
    return sum(a > b for a, b in zip(places, places[1:] + places[:1], strict=True)) <= 1


def _words(text: str) -> list[str]:
    """Numbers are compared by value. Stemmed, "five" would no longer be known for one."""
    words = content(without_spelt_numbers(text))
    return [word for word in words if not any(each.binding for each in quantities(word))]


def _numbers_in_place(statement: str, said: str) -> bool:
    """Pump 5 that feeds tank 2 has every word and number of pump 2 that feeds tank 5."""
    numbers = [each for each in quantities(statement) if each.binding]
    if len(numbers) < 2:
        return True
    wanted, given = (with_numbers_as_words(text, numbers) for text in (statement, said))
    return _same_order(content(wanted), stems(given))


def _needed(statement: str, words: set[str], said: str, asked: set[str], has_news: bool) -> set[str]:
    """An answer need not repeat the question, unless it puts other words in their place."""
    if has_news and not set(_words(said)) - words - asked:
        return words - asked
    return words or set(stems(statement))


def other_number(clause: Clause, statement: str) -> Finding | None:
    absent, others = absent_numbers(statement, clause.statement), absent_numbers(clause.statement, statement)
    if absent and others:
        return Finding(
            "contradicted", clause.span, f"it gives {others[0].written} for {absent[0].written}", "rules"
        )
    return None


def _as_if_it_said(said: str, clause: Clause, statement: str, question: str) -> Finding | None:
    given, own = stems(said), set(stems(statement))
    turned = {word for word in own - set(given) if opposites(word) & (set(given) - own)}
    words, asked = _words(statement), set(stems(question))
    has_news = bool(set(words) - asked or absent_numbers(statement, question))
    needed = _needed(statement, set(words), said, asked, has_news)
    if needed - set(given) - turned or not _same_order(words, given):
        return None
    denied = is_negative(said) != is_negative(statement)
    if (_DOUBT.search(said) and not _DOUBT.search(statement)) or (denied and turned):
        return None
    if found := other_number(clause, statement):
        return None if denied else found
    understood = f"{said} {question}" if has_news else said
    if absent_numbers(statement, understood) or not _numbers_in_place(statement, said):
        return None
    if denied or turned:
        return Finding("contradicted", clause.span, "it says the opposite, in the point's own words", "rules")
    return Finding("stated", clause.span, "it has the point's words", "rules")


def by_words(clause: Clause, statement: str, question: str) -> Finding | None:
    """None where the clause does not speak of the same thing in the same words."""
    if found := _as_if_it_said(clause.statement, clause, statement, question):
        return found
    # A unit is a word too, so with a wrong one the clause seems to speak of something else.
    corrected = with_units_corrected(clause.statement, statement)
    return _as_if_it_said(corrected, clause, statement, question) if corrected else None


def _unreserved(clause: Clause, statement: str, question: str) -> Finding | None:
    """With no model to ask, a word that may turn the point around withholds the credit."""
    found = by_words(clause, statement, question)
    reserved = set(_RESERVATION.findall(clause.statement.lower())) - set(
        _RESERVATION.findall(statement.lower())
    )
    return None if found and found.holds and reserved else found


def weakest(findings: Sequence[Finding]) -> Finding:
    """Of a statement with several parts."""
    return max(findings, key=lambda finding: (finding.label == "contradicted", finding.label == "missing"))


class RulesJudge:
    semantic = False

    def describe(self) -> Json:
        return {"name": "rules", "kind": "rules", "version": RULES_VERSION}

    def extract(self, question: str, reference: str) -> list[str]:
        meant = spelt_out(question, reference := plain(reference))
        found = [clause.statement for clause in clauses(reference)]
        return [each for each in found if not is_only_yes_or_no(each)] or ([meant] if meant else found)

    def compare(self, question: str, answer: str, statements: Sequence[str]) -> list[Finding]:
        said = [clause for sentence in assertions(answer, statements) for clause in clauses(sentence)]
        parts = [
            [clause.statement for clause in clauses(statement)] or [statement] for statement in statements
        ]
        found = {
            part: [_unreserved(clause, part, question) for clause in said] for each in parts for part in each
        }
        # A clause that makes one point does not contradict another: a valve is closed, and later opened.
        spoken_for = {at for row in found.values() for at, each in enumerate(row) if each and each.holds}

        def decided(part: str) -> Finding:
            against = (each for at, each in enumerate(found[part]) if each and at not in spoken_for)
            return [*against, *(each for each in found[part] if each and each.holds), _MISSING][0]

        return [weakest([decided(part) for part in each]) for each in parts]

    def refuses(self, question: str, answer: str) -> bool:
        return is_refusal(answer, question)

    def supports(self, evidence: Sequence[str], statement: str, question: str = "") -> Finding:
        found = [self.compare("", passage, [plain(statement)])[0] for passage in evidence]
        return max([_MISSING, *found], key=lambda finding: (finding.holds, finding.label != "missing"))

    def rate(self, submission: Submission, dimensions: Sequence[Dimension]) -> None:
        return None
