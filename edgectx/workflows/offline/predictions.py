"""Reads prediction files: RULER's, LongBench's, L-Eval's, and edgectx's own prompts with `pred` added."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from pydantic import Field

from edgectx.checks.benchmarks.scoring.expected import Expected
from edgectx.checks.benchmarks.scoring.scorers import SCORERS
from edgectx.checks.benchmarks.tasks import leval, longbench
from edgectx.checks.benchmarks.tasks.catalog import SUITES
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.records import JsonRecord, Row, Texts, read_records
from edgectx.util.schema import suggestion

_RULER_TASKS = (*SUITES["ruler"], "qa_1_generated", "qa_2_generated", "needle", "niah", "qa")
_RULER_METRICS = {"cwe": "match_words", "fwe": "match_words", "qa": "match_part"}
_TOPICS_ASKED = ("first topic", "second topic", "third topic")
_REMEDY = "Check --format, and that this is the harness's file of predictions."


@dataclass(frozen=True)
class Prediction:
    dataset: str
    # None where the benchmark has no formula for the line.
    metric: str | None
    expected: Json
    # None where the call failed.
    reply: str | None
    prompt: str = ""
    # The length that was tested, or else how much of it the sample took, or else the data set's own class.
    context: int | None = None
    tokens: int | None = None
    group: str | None = None
    depth: float | None = None
    # Where a data set's score is the mean of its parts' scores.
    part: str | None = None


class _Ruler(Row):
    pred: str | None = None
    outputs: Texts | None
    input: str = ""
    answer_prefix: str | None = None
    length: int | None = None


class _Own(_Ruler):
    task: str
    metric: str
    rules: Json
    context: int = Field(gt=0)
    group: str | None = None
    depth: float | None = None


class _LongBench(Row):
    pred: str | None = None
    answers: Texts | None
    all_classes: tuple[str, ...] | None = None
    length: float | None = None


class _LongBenchV2(Row):
    pred: str | None = None
    response: str | None = None
    answer: str | None
    difficulty: str | None = None
    length: str | None = None


class _LEval(Row):
    pred: str | None = None
    gt: str | None
    evaluation: str


def _dataset(path: Path, given: str | None, known: Iterable[str]) -> str:
    """The longest known name in the one given, or else in the file's name, or else in its folder's."""
    names = sorted(known, key=len, reverse=True)
    for text in (given,) if given else (path.name, path.absolute().parent.name):
        for name in names:
            if re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", text, re.IGNORECASE):
                return name
    if given:
        raise InputError(f"--dataset: this format has no {given!r}.", suggestion(given, known))
    raise InputError(
        f"the name {path.name} does not tell the data set.", "Give --dataset, or check --format."
    )


def _expected(answers: Iterable[str | None] | None, rules: Json) -> Json:
    return rules | {"answers": [answer for answer in answers or () if answer and answer.strip()]}


def _own(record: JsonRecord) -> Prediction:
    row = record.read(_Own, "Keep the fields that `edgectx prompts` wrote, and add `pred`.")
    if row.metric not in SCORERS:
        raise InputError(
            f"{record.place}: there is no metric {row.metric!r}.", suggestion(row.metric, SCORERS)
        )
    if (expected := _expected(row.outputs, row.rules))["answers"]:
        JsonRecord(record.place, expected).read(Expected, "Keep `rules` as `edgectx prompts` wrote it.")
    return Prediction(
        row.task, row.metric, expected, row.pred, row.input, row.context, None, row.group, row.depth
    )


def _context_from_folder(path: Path, tokens: int | None) -> int | None:
    """RULER files its predictions under LENGTH/pred/."""
    named = [int(name) for name in path.absolute().parent.parts[-2:] if name.isascii() and name.isdigit()]
    return next((length for length in named if tokens and length / 4 < tokens <= length), None)


def _ruler(path: Path, given: str | None, records: Iterable[JsonRecord]) -> Iterator[Prediction]:
    for record in records:
        row, name = record.read(_Ruler, _REMEDY), _dataset(path, given, _RULER_TASKS)
        last_sentence = re.split(r"[.\n。]", row.input[-2000:].rstrip(" .\n"))[-1]
        yield Prediction(
            name,
            _RULER_METRICS.get(name.partition("_")[0], "match_all"),
            _expected(row.outputs, {"asked": last_sentence + (row.answer_prefix or "")}),
            row.pred,
            row.input,
            _context_from_folder(path, row.length),
            row.length if row.length and row.length > 0 else None,
        )


def _longbench_v2(record: JsonRecord) -> Prediction:
    row = record.read(_LongBenchV2, _REMEDY)
    # Where only the extracted letter was kept, it is given back its sentence.
    reply = row.response if "response" in record.fields else row.pred and f"The correct answer is {row.pred}"
    expected = _expected([row.answer], {})
    return Prediction(
        "longbench_v2", longbench.V2_METRIC, expected, reply, group=row.length, part=row.difficulty
    )


def _longbench(path: Path, given: str | None, records: Iterable[JsonRecord]) -> Iterator[Prediction]:
    for record in records:
        if "answer" in record.fields and "answers" not in record.fields:
            yield _longbench_v2(record)
            continue
        row = record.read(_LongBench, _REMEDY)
        name = _dataset(path, given or str(record.fields.get("dataset") or ""), longbench.DATA_SETS)
        data_set = longbench.DATA_SETS[name]
        expected = _expected(row.answers, data_set.rules(row.all_classes, record.place))
        group = None if row.length is None else longbench.length_group(row.length)
        yield Prediction(name, data_set.metric, expected, row.pred, group=group)


def _leval(path: Path, given: str | None, records: Iterable[JsonRecord]) -> Iterator[Prediction]:
    predictions = []
    for number, record in enumerate(records):
        key = next((key for key in record.fields if "_pred" in key), "pred")
        row = JsonRecord(record.place, record.fields | {"pred": record.fields.get(key)}).read(_LEval, _REMEDY)
        name = _dataset(path, given, leval.DATA_SETS)
        part = _TOPICS_ASKED[number % 3] if name == "topic_retrieval_longchat" else None
        metric = leval.metric_of(name, row.evaluation, record.place)
        predictions.append(Prediction(name, metric, _expected([row.gt], {}), row.pred, part=part))
    # As in L-Eval's own scorer, the last line that names a formula chooses it for the whole file.
    last = next((line.metric for line in reversed(predictions) if line.metric), None)
    return (replace(line, metric=line.metric and last) for line in predictions)


FORMATS: dict[str, Callable[[Path, str | None, Iterable[JsonRecord]], Iterator[Prediction]]] = {
    "ruler": _ruler,
    "longbench": _longbench,
    "leval": _leval,
}


def _with_predictions(path: Path) -> Iterator[JsonRecord]:
    found = False
    for record in read_records(path):
        found = found or any(key in ("pred", "response") or "_pred" in key for key in record.fields)
        yield record
    if not found:
        raise InputError(f"{path} holds no predictions.", "Add the model's reply to each line, as `pred`.")


def read_predictions(path: Path, format_: str, dataset: str | None) -> Iterator[Prediction]:
    """Lines are never told apart by `index`, which RULER repeats."""
    rest = _with_predictions(path)
    first = next(rest)
    records = chain([first], rest)
    if {"task", "metric", "rules"} <= first.fields.keys():
        return map(_own, records)
    return FORMATS[format_](path, dataset, records)
