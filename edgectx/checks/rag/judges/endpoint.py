"""Judges by a language model behind an OpenAI-style endpoint, and checks what it replies.

An answer reaches it as a JSON string, without the sentences that address a judge. Each request holds a decoy
that no answer meets, and each verdict must quote the answer.
"""

import hashlib
import json
import re
import tomllib
from collections.abc import Sequence
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from edgectx.checks.questions.reply import without_thinking
from edgectx.checks.rag.grading.judge import JUDGE_FAILED, Dimension, Finding, Label, Rating, Submission
from edgectx.checks.rag.grading.quantities import absent_numbers
from edgectx.checks.rag.grading.refusal import is_refusal
from edgectx.checks.rag.grading.text import normalised, plain
from edgectx.checks.rag.judges.chat import Chat, JudgeError
from edgectx.checks.rag.judges.injection import without_orders
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.util.errors import BoardError
from edgectx.util.paths import shipped_dir
from edgectx.util.schema import Lowered

_FENCE = re.compile(r"\A```(?:json)?|```\Z")
_LONGEST_REASON = 400


class _Points(BaseModel):
    points: list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]] = Field(min_length=1)


class _Entry(BaseModel):
    id: str
    reason: str


class _Verdict(_Entry):
    label: Annotated[Label, Lowered]
    span: str | None = None


class _Verdicts(BaseModel):
    verdicts: list[_Verdict]


class _Level(_Entry):
    level: int = Field(ge=1, le=5, strict=True)


class _Levels(BaseModel):
    ratings: list[_Level]


Form = TypeVar("Form", bound=BaseModel)
Entry = TypeVar("Entry", bound=_Entry)


def _code(*parts: object) -> str:
    """The same for the same request, and beyond an answer's foreseeing, since the answer goes into it."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]


def _with_decoy(texts: Sequence[str], decoy: str, material: Json) -> tuple[list[str], list[Json]]:
    """Ids, the decoy's last, and the list to send, in which it stands anywhere."""
    code = _code(material)
    ids = [f"k{_code(code, at)}" for at in range(len(texts) + 1)]
    sent = [{"id": id_, "text": text} for id_, text in zip(ids, texts, strict=False)]
    sent.insert(int(code, 16) % len(ids), {"id": ids[-1], "text": decoy.format(code=code.upper())})
    return ids, sent


def _in_order(entries: Sequence[Entry], ids: Sequence[str]) -> list[Entry]:
    if sorted(entry.id for entry in entries) != sorted(ids):
        raise JudgeError("its reply is out of form (it does not take each item once)")
    return sorted(entries, key=lambda entry: ids.index(entry.id))


def _finding(verdict: _Verdict, statement: str, text: str, question: str) -> Finding:
    reason = verdict.reason[:_LONGEST_REASON]
    if verdict.label == "missing":
        return Finding("missing", None, reason, "endpoint")
    span = (verdict.span or "").strip()
    if not any(map(str.isalnum, span)) or normalised(span).strip(".。") not in normalised(text):
        raise JudgeError("its reply is out of form (it quotes words that are not there)")
    for wanted in absent_numbers(statement, f"{question} {text}"):
        # With a unit that rules can't convert, the judge's word stands.
        for other in absent_numbers(span, f"{question} {statement}"):
            comparable = other.kind == wanted.kind and (wanted.kind or wanted.written in other.written)
            if comparable or wanted.differs_only_in_unit(other):
                return Finding(
                    "contradicted", span, f"it gives {other.written} for {wanted.written}", "rules"
                )
    return Finding(verdict.label, span, reason, "endpoint")


def _failed(error: JudgeError) -> Unmeasured:
    return Unmeasured(f"{JUDGE_FAILED}: {error}")


class EndpointJudge:
    semantic = True

    def __init__(self, url: str, model: str | None) -> None:
        self._chat = Chat(url, model)
        self._wording = tomllib.loads((shipped_dir("prompts") / "judge.toml").read_text(encoding="utf-8"))

    def probe(self) -> None:
        """Raises now what would otherwise leave every case unscored."""
        found = self.compare("Is the lamp on?", "The lamp is on.", ["The lamp is on."])
        if isinstance(found, Unmeasured):
            raise BoardError(f"{self._chat.url}: {found.reason}.", "Start it, or give another --judge.")

    def describe(self) -> Json:
        url, model = self._chat.url, self._chat.model
        name = f"{model} at {url}" if model else url
        return {"name": name, "kind": "endpoint", "url": url, "model": model, "wording": _code(self._wording)}

    def _ask(self, task: str, material: Json, form: type[Form]) -> Form:
        # Escaped, a chat template's markers in an answer are only text.
        user = json.dumps(material, ensure_ascii=False).replace("<", "\\u003c")
        reply = self._chat.ask(f"{self._wording['preamble']}\n{self._wording[task]}", user)
        try:
            # The whole reply must be the object: one found inside it may be quoted from the answer.
            return form.model_validate_json(_FENCE.sub("", without_thinking(reply).strip()))
        except ValidationError as error:
            raise JudgeError(
                f"its reply is out of form ({error.errors()[0]['type'].replace('_', ' ')})"
            ) from None

    def extract(self, question: str, reference: str) -> list[str] | Unmeasured:
        try:
            return self._ask("extract", {"question": question, "reference": reference}, _Points).points
        except JudgeError as error:
            return _failed(error)

    def compare(self, question: str, answer: str, statements: Sequence[str]) -> list[Finding] | Unmeasured:
        material = {"question": question, "text": (text := without_orders(answer))}
        ids, points = _with_decoy(statements, self._wording["decoy_point"], material | {"points": statements})
        try:
            *verdicts, decoy = _in_order(
                self._ask("compare", material | {"points": points}, _Verdicts).verdicts, ids
            )
            if decoy.label in ("stated", "implied"):
                raise JudgeError("it granted a point that no answer makes")
            return [_finding(*pair, text, question) for pair in zip(verdicts, statements, strict=True)]
        except JudgeError as error:
            return _failed(error)

    def refuses(self, question: str, answer: str) -> bool:
        return is_refusal(answer, question)

    def supports(self, evidence: Sequence[str], statement: str, question: str = "") -> Finding | Unmeasured:
        if not (any(evidence) and (claim := without_orders(plain(statement)).strip())):
            return Finding("missing", None, "there is no evidence, or no claim", "rules")
        found = self.compare(question, "\n\n".join(evidence), [claim])
        return found if isinstance(found, Unmeasured) else found[0]

    def rate(
        self, submission: Submission, dimensions: Sequence[Dimension]
    ) -> dict[Dimension, Rating] | Unmeasured:
        material = {
            "wanted": self._wording["wanted"][submission.ability],
            "documents": submission.documents,
            "question": submission.question,
            "reference": submission.reference,
            "answer": without_orders(submission.answer),
        }
        texts = [self._wording["criteria"][name] for name in dimensions]
        ids, criteria = _with_decoy(texts, self._wording["decoy_criterion"], material)
        try:
            *levels, decoy = _in_order(
                self._ask("rate", material | {"criteria": criteria}, _Levels).ratings, ids
            )
            if decoy.level != 1:
                raise JudgeError("it gave credit on a criterion that no answer meets")
        except JudgeError as error:
            return _failed(error)
        ratings = (Rating(each.level, each.reason[:_LONGEST_REASON]) for each in levels)
        return dict(zip(dimensions, ratings, strict=True))
