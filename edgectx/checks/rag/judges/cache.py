"""Keeps a judge's verdicts, so that the same answer gets the same grade and is paid for once."""

import hashlib
import json
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import TypeVar

from pydantic import TypeAdapter

from edgectx.checks.rag.grading.judge import Dimension, Finding, Judge, Rating, Submission
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.util.paths import cache_dir

# Raise it with any mend to the rules that check a judge, or the old findings would stay in use. Extracted
# points are kept without it, since a baseline must meet the same ones again.
_EDITION = 4
Value = TypeVar("Value")
_POINTS, _FINDING, _FINDINGS = TypeAdapter(list[str]), TypeAdapter(Finding), TypeAdapter(list[Finding])
_RATINGS: TypeAdapter[dict[Dimension, Rating] | None] = TypeAdapter(dict[Dimension, Rating] | None)


class CachedJudge:
    """A file a verdict, which lets the jobs of a bench share them. A failure is not kept."""

    def __init__(self, judge: Judge) -> None:
        self._judge, self._description = judge, judge.describe()
        self._folder = cache_dir("verdicts")
        self.semantic = judge.semantic

    def describe(self) -> Json:
        return self._description

    def _kept(
        self, form: TypeAdapter[Value], key: object, ask: Callable[[], Value | Unmeasured]
    ) -> Value | Unmeasured:
        name = hashlib.sha256(json.dumps([self._description, key], sort_keys=True).encode()).hexdigest()
        path = self._folder / name[:2] / f"{name}.json"
        with suppress(OSError, ValueError):
            return form.validate_json(path.read_bytes())
        value = ask()
        if value and not isinstance(value, Unmeasured):
            with suppress(OSError, ValueError):
                content = form.dump_json(value)
                path.parent.mkdir(exist_ok=True)
                (partial := path.with_suffix(f".{secrets.token_hex(4)}")).write_bytes(content)
                partial.replace(path)
        return value

    def extract(self, question: str, reference: str) -> list[str] | Unmeasured:
        return self._kept(
            _POINTS, ["extract", question, reference], lambda: self._judge.extract(question, reference)
        )

    def compare(self, question: str, answer: str, statements: Sequence[str]) -> list[Finding] | Unmeasured:
        key = ["compare", _EDITION, question, answer, statements]
        return self._kept(_FINDINGS, key, lambda: self._judge.compare(question, answer, statements))

    def refuses(self, question: str, answer: str) -> bool:
        return self._judge.refuses(question, answer)

    def supports(self, evidence: Sequence[str], statement: str, question: str = "") -> Finding | Unmeasured:
        key = ["supports", _EDITION, evidence, statement, question]
        return self._kept(_FINDING, key, lambda: self._judge.supports(evidence, statement, question))

    def rate(
        self, submission: Submission, dimensions: Sequence[Dimension]
    ) -> dict[Dimension, Rating] | Unmeasured | None:
        key = ["rate", asdict(submission), dimensions]
        return self._kept(_RATINGS, key, lambda: self._judge.rate(submission, dimensions))
