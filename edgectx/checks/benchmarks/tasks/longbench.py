"""LongBench's data sets: v1, its E versions, and v2."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from edgectx.checks.benchmarks.tasks.documents import worded
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText
from edgectx.checks.benchmarks.tasks.sources import DataFile
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.records import Row, Texts, read_records

V2_METRIC = "longbench_choice"
V2_SOURCE = DataFile("data.json", "THUDM/LongBench-v2", "data.json")
_REMEDY = "Give --data the data set's own file, as LongBench publishes it."


@dataclass(frozen=True)
class DataSet:
    wording: str
    metric: str
    answer_tokens: int
    has_e: bool = False
    first_line: bool = False

    def rules(self, classes: tuple[str, ...] | None, place: str) -> Json:
        if self.metric == "classification" and not classes:
            raise InputError(
                f"{place}: the field 'all_classes' is empty.", "Copy it from the data set's row."
            )
        rules = {"first_line": self.first_line, "classes": list(classes or ())}
        return {name: rule for name, rule in rules.items() if rule}


DATA_SETS = {
    "narrativeqa": DataSet("short_answer", "f1", 128),
    "qasper": DataSet("paper_answer", "f1", 128, has_e=True),
    "multifieldqa_en": DataSet("short_answer", "f1", 64, has_e=True),
    "multifieldqa_zh": DataSet("short_answer_zh", "f1_zh", 64),
    "hotpotqa": DataSet("short_answer", "f1", 32, has_e=True),
    "2wikimqa": DataSet("short_answer", "f1", 32, has_e=True),
    "musique": DataSet("short_answer", "f1", 32),
    "dureader": DataSet("long_answer_zh", "longbench_rouge_zh", 128),
    "gov_report": DataSet("report_summary", "longbench_rouge", 512, has_e=True),
    "qmsum": DataSet("meeting_answer", "longbench_rouge", 512),
    "multi_news": DataSet("news_summary", "longbench_rouge", 512, has_e=True),
    "vcsum": DataSet("meeting_summary_zh", "longbench_rouge_zh", 512),
    "trec": DataSet("examples", "classification", 64, has_e=True, first_line=True),
    "triviaqa": DataSet("examples", "f1", 32, has_e=True, first_line=True),
    "samsum": DataSet("examples", "longbench_rouge", 128, has_e=True, first_line=True),
    "lsht": DataSet("examples_zh", "classification", 64, first_line=True),
    "passage_count": DataSet("count", "number", 32, has_e=True),
    "passage_retrieval_en": DataSet("source", "number", 32, has_e=True),
    "passage_retrieval_zh": DataSet("source_zh", "number", 32),
    "lcc": DataSet("next_line", "code_similarity", 64, has_e=True),
    "repobench-p": DataSet("next_line", "code_similarity", 64, has_e=True),
}
DATA_SETS |= {f"{name}_e": data_set for name, data_set in DATA_SETS.items() if data_set.has_e}


def source(name: str) -> DataFile:
    return DataFile(f"{name}.jsonl", "THUDM/LongBench", "data.zip")


def length_group(length: float) -> str:
    """LongBench-E's classes. Its lengths count words, or Chinese characters, and never tokens."""
    return "0-4k" if length < 4000 else "4-8k" if length < 8000 else "8k+"


class _Row(Row):
    input: str
    context: str
    answers: Texts = Field(min_length=1)
    length: float | None = None
    all_classes: tuple[str, ...] | None = None
    dataset: str | None = None


class _RowV2(Row):
    question: str
    context: str
    choice_A: str
    choice_B: str
    choice_C: str
    choice_D: str
    answer: Literal["A", "B", "C", "D"]
    length: str | None = None


def drafts(name: str, path: Path) -> Iterator[PromptText]:
    """Only the questions that have an answer to be scored against."""
    data_set = DATA_SETS[name]
    for record in read_records(path):
        row = record.read(_Row, _REMEDY)
        if row.dataset and row.dataset.removesuffix("_e") != name.removesuffix("_e"):
            raise InputError(
                f"{record.place} is from {row.dataset}, not {name}.", f"Ask for longbench/{row.dataset}."
            )
        if not any(answer.strip() for answer in row.answers):
            continue
        yield PromptText(
            **worded(data_set.wording),
            document=row.context,
            question=row.input,
            metric=data_set.metric,
            answers=row.answers,
            rules=data_set.rules(row.all_classes, record.place),
            answer_tokens=data_set.answer_tokens,
            group=None if row.length is None else length_group(row.length),
        )


def drafts_v2(path: Path) -> Iterator[PromptText]:
    for record in read_records(path):
        row = record.read(_RowV2, _REMEDY)
        options = "".join(f"\n({letter}) {getattr(row, f'choice_{letter}').strip()}" for letter in "ABCD")
        yield PromptText(
            **worded("four_options"),
            document=row.context.strip(),
            question=row.question.strip() + options,
            metric=V2_METRIC,
            answers=(row.answer,),
            answer_tokens=128,
            group=row.length,
        )
