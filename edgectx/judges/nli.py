"""Judges by an NLI model, held in check by rules where such models are known to slip."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from edgectx.errors import EdgectxError
from edgectx.judges.entailment import Entailment, Odds, Source
from edgectx.judges.rules import RULES_VERSION, RulesJudge, assertions, by_words, other_number, weakest
from edgectx.progress import Progress
from edgectx.samples import Json, Unmeasured
from edgectx.scoring.answers.clauses import Clause, clauses, is_fragment, is_instruction
from edgectx.scoring.answers.judge import JUDGE_FAILED, Dimension, Finding, Label, Submission
from edgectx.scoring.answers.polar import spelt_out
from edgectx.scoring.answers.quantities import absent_numbers
from edgectx.scoring.answers.text import is_chinese, normalised, plain, sentences, without_attribution
from edgectx.scoring.answers.words import content, is_negative, is_only_yes_or_no, opposites, overlap, stems

# Raised with any change to how the model is asked, since that changes grades.
NLI_VERSION = 1
DEFAULTS = {
    "en": Source("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"),
    "zh": Source(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    ),
}
_ENTAILS, _CONTRADICTS, _SURE = 0.5, 0.8, 0.95
# In bytes of UTF-8, which follow tokens in both languages. It leaves room for the question and the point.
_WINDOW, _QUESTION = 900, 300
_PASSAGES_READ = 3
_SECOND_THOUGHTS = re.compile(
    r"\b(?:actually|in fact|correction|instead|wait|rather)\b|其实|实际上|更正", re.IGNORECASE
)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _pieces(texts: Sequence[str]) -> list[str]:
    """Only a sentence that runs on and on is cut."""
    return [piece for text in texts for piece in textwrap.wrap(text, _WINDOW * len(text) // _size(text))]


def _windows(said: Sequence[str]) -> list[str]:
    """Each begins with the end of the one before it, where that fits."""
    windows: list[list[str]] = [[]]
    for sentence in said:
        if _size("".join(windows[-1]) + sentence) > _WINDOW:
            windows.append([last for last in windows[-1][-1:] if _size(last + sentence) <= _WINDOW])
        windows[-1].append(sentence)
    return [" ".join(window) for window in windows if window]


def _short(question: str) -> str:
    return question.encode(errors="replace")[-_QUESTION:].decode(errors="ignore").strip()


def _finding(label: Label, span: str | None, reason: str, odds: float) -> Finding:
    return Finding(label, span, f"{reason} ({odds:.2f})", "nli")


def _may_retract(clause: Clause, statement: str) -> bool:
    said = clause.statement
    turned = any(opposites(word) & set(stems(said)) for word in stems(statement))
    differs = turned or is_negative(said) != is_negative(statement) or other_number(clause, statement)
    return bool(_SECOND_THOUGHTS.search(said) or (differs and overlap(statement, said) >= 0.5))


class _Reading:
    """One answer, against its key points."""

    def __init__(self, model: Entailment, question: str, answer: str, statements: Sequence[str]) -> None:
        self._model, self._question, self._answer = model, _short(question), answer
        self._statements = statements
        self._said = list(dict.fromkeys(_pieces(assertions(answer, statements))))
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
        return self._model.odds([(premise, statement)])[0]

    def _in_its_words(self, clause: Clause, statement: str) -> bool:
        found = by_words(clause, statement, self._question)
        return found is not None and found.holds

    def _repeats_a_point(self, clause: Clause) -> bool:
        """And adds nothing to it."""
        news = set(content(clause.statement)) - set(stems(self._question))
        return any(
            self._in_its_words(clause, point) and news <= set(stems(point)) for point in self._statements
        )

    def _entailed(self, statement: str) -> tuple[float, Clause]:
        """How surely, and the clause that comes nearest."""
        own = [each for each in self._clauses if self._in_its_words(each, statement)]
        if own and (odds := self._odds(own[0].statement, statement).entails) >= _ENTAILS:
            return odds, own[0]
        usable, windows = self._clauses, _windows(self._said)
        if is_instruction(statement):
            # A step can't be left to inference: reopening a valve is not an instruction to close it.
            usable = own + [each for each in usable if not self._repeats_a_point(each)]
            windows = windows if usable == self._clauses else _windows([each.statement for each in usable])
        if not usable:
            return 0.0, self._clauses[0]
        each = self._model.odds([(clause.statement, statement) for clause in usable])
        best, nearest = max(
            zip((odds.entails for odds in each), usable, strict=True),
            key=lambda row: row[0] + overlap(statement, row[1].span) / 10,
        )
        for premise in self._wider(windows, nearest, statement):
            if best >= _ENTAILS:
                break
            best = max(best, self._odds(premise, statement).entails)
        return best, nearest

    def _wider(self, windows: Sequence[str], nearest: Clause, statement: str) -> Iterator[str]:
        yield from windows
        # The question lends an answer its subject, but must not make the point for it.
        if self._question and self._odds(self._question, statement).entails < _ENTAILS:
            yield from (f"{self._question} {text}" for text in (*windows, nearest.statement))

    def _spoken_for(self, clause: Clause, statement: str) -> bool:
        """What the points themselves say contradicts none of them: a valve is closed, and later opened."""
        pairs = [
            (text, clause.statement) for text in (*self._statements, *_windows(_pieces(self._statements)))
        ]
        pairs += [
            (clause.statement, step)
            for step in self._statements
            if is_instruction(step) and step != statement
        ]
        return any(self._odds(*pair).entails >= _ENTAILS for pair in pairs)

    def _contradiction(self, statement: str, held: bool) -> Finding | None:
        """The model takes any other fact about a subject for a denial, so a point once made needs a sign."""
        for clause in self._clauses:
            if self._repeats_a_point(clause) or (held and not _may_retract(clause, statement)):
                continue
            asked = self._question if self._bare and not self._meant else ""
            odds = self._odds(f"{asked} {clause.statement}".strip(), statement).contradicts
            if odds >= (_SURE if held else _CONTRADICTS) and not self._spoken_for(clause, statement):
                found = other_number(clause, statement)
                return found or _finding("contradicted", clause.span, "it says otherwise", odds)
        return None

    def finding(self, statement: str) -> Finding:
        if not self._clauses:
            return Finding("missing", None, "the answer asserts nothing", "rules")
        odds, nearest = self._entailed(statement)
        absent = absent_numbers(statement, f"{self._question} {self._answer}")
        if against := self._contradiction(statement, held=odds >= _ENTAILS and not absent):
            return against
        literal = by_words(nearest, statement, self._question)
        if literal and not literal.holds and (found := other_number(nearest, statement)):
            return found
        if absent:
            found = other_number(nearest, statement) if odds >= _ENTAILS else None
            return found or Finding("missing", None, f"it does not give {absent[0].written}", "rules")
        if odds < _ENTAILS:
            return _finding("missing", None, "nothing in it entails the point", odds)
        if self._bare or nearest.statement == self._meant:
            return _finding("implied", nearest.span, "it follows, given the question", odds)
        return _finding("stated", nearest.span, "it entails the point", odds)


def _best_passages(evidence: Sequence[str], about: str) -> list[str]:
    """A long context can't be read whole for each sentence. These share the most words with it."""
    passages = [_pieces(sentences(passage)) for passage in evidence]
    runs = [
        window for said in passages for at in range(len(said)) for window in _windows(said[at : at + 2])[:1]
    ]
    wholes = [window for said in passages for window in _windows(said)]
    best, whole = (
        sorted(dict.fromkeys(texts), key=lambda text: -overlap(about, text)) for texts in (runs, wholes)
    )
    # Joined, they may back a claim that draws on several.
    joined = _windows(list(dict.fromkeys(s for run in best[:_PASSAGES_READ] for s in sentences(run))))
    return list(dict.fromkeys([*best[:_PASSAGES_READ], *whole[:1], *joined[:1]]))


class NliJudge:
    semantic = True

    def __init__(self, name: str | None, progress: Progress) -> None:
        if name:
            self._models = dict.fromkeys(DEFAULTS, Entailment(Source(name), progress))
        else:
            self._models = {language: Entailment(source, progress) for language, source in DEFAULTS.items()}
        self._name = name
        self._rules = RulesJudge()

    def prepare(self, language: str) -> None:
        """Raises now what would otherwise leave every case unscored."""
        self._models[language].odds([("", "")])

    def describe(self) -> Json:
        models = {language: model.identity for language, model in self._models.items()}
        name = f"nli:{models['en']['model']}" if self._name else "nli"
        return {"name": name, "kind": "nli", "version": [NLI_VERSION, RULES_VERSION], "models": models}

    def _model(self, *texts: str) -> Entailment:
        return self._models["zh" if any(map(is_chinese, texts)) else "en"]

    def extract(self, question: str, reference: str) -> list[str]:
        return self._rules.extract(question, reference)

    def compare(self, question: str, answer: str, statements: Sequence[str]) -> list[Finding] | Unmeasured:
        reading = _Reading(self._model(answer, *statements), question, answer, statements)
        try:
            return [reading.finding(statement) for statement in statements]
        except EdgectxError as error:
            return Unmeasured(f"{JUDGE_FAILED}: {error.cause}")

    def _backed(self, evidence: Sequence[str], claim: str, question: str, hypothesis: str) -> Finding:
        against = None
        for passage in _best_passages(evidence, f"{claim} {question}"):
            [odds] = self._model(passage, claim).odds([(passage, hypothesis)])
            # A bare "2004" is half entailed by any passage that has it.
            least = _ENTAILS if hypothesis == claim else _SURE
            if odds.entails >= least and not absent_numbers(claim, f"{question} {passage}"):
                return _finding("stated", passage, "the evidence entails it", odds.entails)
            if odds.contradicts >= _SURE and overlap(f"{claim} {question}", passage) >= 0.5:
                against = against or _finding(
                    "contradicted", passage, "the evidence says otherwise", odds.contradicts
                )
        return against or Finding("missing", None, "no passage entails it", "nli")

    def supports(self, evidence: Sequence[str], statement: str, question: str = "") -> Finding | Unmeasured:
        question, statement = _short(question), without_attribution(plain(statement))
        claims = _pieces(self.extract(question, statement))
        found = []
        try:
            for claim in claims:
                hypothesis = f"{question} {claim}".strip() if is_fragment(claim) else claim
                found.append(self._backed(evidence, claim, question, hypothesis))
        except EdgectxError as error:
            return Unmeasured(f"{JUDGE_FAILED}: {error.cause}")
        return weakest(found) if found else Finding("missing", None, "it makes no claim", "rules")

    def rate(self, submission: Submission, dimensions: Sequence[Dimension]) -> None:
        return None
