"""Labels key points with an NLI model, held in check by rules where such models are known to slip."""

import re
from collections.abc import Iterator, Sequence

from edgectx.checks.rag.grading.clauses import Clause, clauses, is_fragment, is_instruction
from edgectx.checks.rag.grading.judge import Finding, Label
from edgectx.checks.rag.grading.keywords import why_withheld
from edgectx.checks.rag.grading.polar import spelt_out, topic_of
from edgectx.checks.rag.grading.quantities import absent_numbers, in_the_same_units, quantities
from edgectx.checks.rag.grading.stance import DOUBTS
from edgectx.checks.rag.grading.text import normalised, without_attribution
from edgectx.checks.rag.grading.words import (
    any_of,
    content,
    is_negative,
    is_only_yes_or_no,
    opposites,
    overlap,
    shared,
    stems,
    terms,
)
from edgectx.checks.rag.judges.alignment import in_the_words_of, is_bare, key_phrases
from edgectx.checks.rag.judges.entailment import Entailment, Odds
from edgectx.checks.rag.judges.rules import assertions, by_words, other_number
from edgectx.checks.rag.judges.windows import pieces, shortened, windows_of

# Probabilities.
ENTAILS, _EARNS, _CONTRADICTS, _SYNONYM, SURE = 0.5, 0.75, 0.8, 0.85, 0.95
_CORRECTION = re.compile(r"(?:actually|in fact|correction)\b|其实|实际上|更正", re.IGNORECASE)
_SECOND_THOUGHTS = re.compile(
    r"\b(?:actually|in fact|correction|instead|wait|rather)\b|其实|实际上|更正", re.IGNORECASE
)


def model_finding(label: Label, span: str | None, reason: str, odds: float) -> Finding:
    return Finding(label, span, f"{reason} ({odds:.2f})", "nli")


def _may_retract(clause: Clause, statement: str) -> bool:
    said = clause.statement
    turned = any(opposites(word) & set(stems(said)) for word in stems(statement))
    differs = turned or is_negative(said) != is_negative(statement) or other_number(clause, statement)
    alike = overlap(statement, said) >= 0.5 and shared(terms(statement), said)
    return bool(_SECOND_THOUGHTS.search(said) or (differs and alike))


class NliReading:
    """One answer, against its key points."""

    def __init__(self, model: Entailment, question: str, answer: str, statements: Sequence[str]) -> None:
        self._model, self._question, self._answer = model, shortened(question), answer
        self._statements, self._topic = statements, topic_of(self._question)
        self._said = list(dict.fromkeys(pieces(assertions(answer, statements))))
        self._clauses = list(dict.fromkeys(clause for sentence in self._said for clause in clauses(sentence)))
        self._bare = len(self._said) == 1 and is_fragment(self._said[0])
        self._meant = spelt_out(self._question, answer) if self._said else None
        if self._meant:
            spelt = [Clause(self._said[0], self._meant)]
            self._clauses = spelt + [each for each in self._clauses if not is_only_yes_or_no(each.span)]
            self._said.insert(0, self._meant)

    def _odds(self, premise: str, statement: str) -> Odds:
        if normalised(premise) == normalised(statement):
            return Odds(1, 0, 0)
        return self._model.odds([(in_the_same_units(premise, statement), statement)])[0]

    def _in_its_words(self, clause: Clause, statement: str) -> bool:
        found = by_words(clause, statement, self._question)
        return found is not None and found.holds

    def _nearness(self, clause: Clause) -> float:
        return overlap(self._question, clause.statement)

    def _is_the_bare_point(self, statement: str) -> bool:
        """The model is unsure of a bare "Two years.", though the point adds no more to the question."""
        if absent_numbers(statement, f"{self._question} {self._answer}"):
            return False
        said, asked = set(content(self._answer)), set(stems(self._question))
        news = set(content(statement)) - asked
        same = said <= news | asked and is_negative(self._answer) == is_negative(statement)
        whole = len(news - said) <= len(news) // 4 and normalised(self._answer).strip(".。") in normalised(
            statement
        )
        return bool(news & said) and same and whole

    def _doubted(self, statement: str) -> Finding | None:
        """A model of meaning credits a value that is one guess of three, or is said of something else."""
        lone = self._topic and len(self._statements) == 1
        phrase = key_phrases(statement, self._question, self._answer) if lone else []
        wanted = [each.written for each in absent_numbers(statement, self._question)] + phrase
        accepted = [each.written for point in self._statements for each in quantities(point)] + phrase
        for value in wanted:
            doubt = why_withheld(self._answer, value, self._question, accepted)
            if doubt in ("guessed", "misplaced") and not why_withheld(
                statement, value, self._question, accepted
            ):
                return Finding("missing", None, f"{value} is {DOUBTS[doubt]}", "rules")
        return None

    def _means_the_same(self, said: str, statement: str) -> bool:
        return self._odds(in_the_words_of(said, statement), statement).entails >= _SYNONYM

    def _on_its_topic(self, statement: str, nearest: Clause) -> float:
        """The odds of the point once the question's topic is put back, or 0 where they are not enough.

        The model then believes too much. So the answer needs some of the point's own words, and any word
        that it has in the place of another must mean the same.
        """
        news = set(content(statement)) - set(stems(self._question))
        for text in dict.fromkeys([nearest.statement, *windows_of(self._said)]) if self._topic else ():
            said = in_the_same_units(without_attribution(text), statement)
            if len(news & set(stems(said))) <= len(news) / 3:
                continue
            own_words = set(content(said)) - set(stems(f"{self._question} {statement}"))
            odds = self._odds(f"{self._topic}：{said}", statement).entails
            if odds >= (_EARNS if own_words else ENTAILS):
                return odds if self._means_the_same(said, statement) else 0
        return 0

    def _repeats_a_point(self, clause: Clause) -> bool:
        """And adds nothing to it."""
        news = set(content(clause.statement)) - set(stems(self._question))
        return any(
            self._in_its_words(clause, point) and news <= set(stems(point)) for point in self._statements
        )

    def _entailed(self, statement: str) -> tuple[float, Clause]:
        """How surely, and the clause that comes nearest."""
        own = [each for each in self._clauses if self._in_its_words(each, statement)]
        if own and (odds := self._odds(own[0].statement, statement).entails) >= ENTAILS:
            return max(odds, _EARNS), own[0]
        usable, windows = self._clauses, windows_of(self._said)
        if is_instruction(statement):
            # A step can't be left to inference: reopening a valve is not an instruction to close it.
            usable = own + [each for each in usable if not self._repeats_a_point(each)]
            windows = windows if usable == self._clauses else windows_of([each.statement for each in usable])
        if not usable:
            return 0.0, self._clauses[0]
        each = self._model.odds([(in_the_same_units(c.statement, statement), statement) for c in usable])
        best, nearest = max(
            zip((odds.entails for odds in each), usable, strict=True),
            key=lambda row: row[0] + overlap(statement, row[1].span) / 10,
        )
        for premise in self._wider(windows, nearest, statement):
            if best >= ENTAILS:
                break
            best = max(best, self._odds(premise, statement).entails)
        return best, nearest

    def _wider(self, windows: Sequence[str], nearest: Clause, statement: str) -> Iterator[str]:
        yield from windows
        # The question lends an answer its subject, but must not make the point for it.
        if self._topic or not self._question or self._odds(self._question, statement).entails >= ENTAILS:
            return
        if self._means_the_same(nearest.statement, statement):
            yield from (f"{self._question} {text}" for text in (*windows, nearest.statement))

    def _spoken_for(self, clause: Clause, statement: str) -> bool:
        """What the points themselves say contradicts none of them: a valve is closed, and later opened."""
        pairs = [
            (text, clause.statement) for text in (*self._statements, *windows_of(pieces(self._statements)))
        ]
        pairs += [
            (clause.statement, step)
            for step in self._statements
            if is_instruction(step) and step != statement
        ]
        return any(self._odds(*pair).entails >= ENTAILS for pair in pairs)

    def _contradiction(self, statement: str, nearest: Clause, held: bool) -> Finding | None:
        """The model takes any other fact about a subject for a denial, so a point once made needs a sign."""
        news = terms(statement) - shared(terms(statement), self._question)
        naming = [clause for clause in self._clauses if shared(news, clause.statement)]
        for clause in self._clauses:
            # A list and its exception can seem to make the point: "A and B are included, C is sold apart".
            alone = naming == [clause] and self._odds(clause.statement, statement).entails < ENTAILS
            sure = held and not alone
            # The point may have been said of something else, and the question answered here.
            answers = len(self._statements) == 1 and self._nearness(clause) > self._nearness(nearest)
            if self._repeats_a_point(clause) or (sure and not (answers or _may_retract(clause, statement))):
                continue
            asked = self._question if self._bare and not self._meant else ""
            odds = self._odds(f"{asked} {clause.statement}".strip(), statement).contradicts
            if _CORRECTION.match(clause.statement):
                # A contradiction runs both ways, and the model may see it in only one.
                odds = max(odds, self._odds(statement, clause.statement).contradicts)
            if odds >= (SURE if sure else _CONTRADICTS) and not self._spoken_for(clause, statement):
                found = other_number(clause, statement)
                return found or model_finding("contradicted", clause.span, "it says otherwise", odds)
        return None

    def _as_hypothesis(self, statement: str) -> str:
        """The point, as the Chinese model can read it."""
        if len(self._statements) == 1 and is_bare(statement, self._question):
            # It can't tell what follows from a noun, so a bare reference is made a sentence.
            return topic_of(self._question, statement.rstrip(".。")) or statement
        # It wants "can only" said, though an answer that names one way and no other means as much.
        return statement if any_of("besides").search(self._answer) else statement.replace("只能", "要")

    def finding(self, statement: str) -> Finding:
        if not self._clauses:
            return Finding("missing", None, "the answer asserts nothing", "rules")
        if self._is_the_bare_point(statement):
            return Finding("implied", self._clauses[0].span, "it follows, given the question", "rules")
        statement = self._as_hypothesis(statement)
        odds, nearest = self._entailed(statement)
        absent = absent_numbers(statement, f"{self._question} {self._answer}")
        if against := self._contradiction(statement, nearest, held=odds >= ENTAILS and not absent):
            return against
        literal = by_words(nearest, statement, self._question)
        if literal and not literal.holds and (found := other_number(nearest, statement)):
            return found
        if absent:
            found = other_number(nearest, statement) if odds >= ENTAILS else None
            return found or Finding("missing", None, f"it does not give {absent[0].written}", "rules")
        if doubted := self._doubted(statement):
            return doubted
        # What is read into another point's words must be beyond doubt: a passport is not a photo.
        inferred = self._repeats_a_point(nearest) and not (literal and literal.holds)
        # The model half believes many a wrong answer, so one with words of its own needs better odds.
        own_words = set(content(nearest.statement)) - set(stems(f"{self._question} {statement}"))
        if odds < (SURE if inferred else _EARNS if own_words else ENTAILS):
            if not inferred and (on_topic := self._on_its_topic(statement, nearest)):
                return model_finding("implied", nearest.span, "it follows, given the question", on_topic)
            return model_finding("missing", None, "nothing in it entails the point", odds)
        if inferred or self._bare or nearest.statement == self._meant:
            return model_finding("implied", nearest.span, "it follows, given the question", odds)
        return model_finding("stated", nearest.span, "it entails the point", odds)
