"""L-Eval's data sets. A row is one document with several questions."""

from collections.abc import Iterator
from pathlib import Path

from edgectx.checks.benchmarks.tasks.documents import worded
from edgectx.checks.benchmarks.tasks.prompt_text import PromptText
from edgectx.checks.benchmarks.tasks.sources import DataFile
from edgectx.util.errors import InputError
from edgectx.util.records import Row, Texts, read_records
from edgectx.util.units import counted

_ANSWER_TOKENS = 512
_REMEDY = "Give --data the data set's own file, as L-Eval publishes it."
# Each exam's wording and metric.
_EXAMS = {
    "coursera": ("letters", "leval_choices"),
    "quality": ("one_letter", "leval_choice"),
    "tpo": ("one_letter", "leval_choice"),
    "gsm100": ("sum", "leval_sum"),
    "topic_retrieval_longchat": ("request", "leval_exam"),
    "codeU": ("output", "leval_output"),
    "sci_fi": ("verdict", "leval_verdicts"),
}
DATA_SETS = (
    *_EXAMS,
    *(
        "financial_qa",
        "legal_contract_qa",
        "multidoc_qa",
        "narrative_qa",
        "natural_question",
        "scientific_qa",
    ),
    *("gov_report_summ", "meeting_summ", "news_summ", "paper_assistant", "patent_summ", "review_summ"),
    "tv_show_summ",
)


def source(name: str) -> DataFile:
    folder = "Exam" if name in _EXAMS else "Generation"
    return DataFile(f"{name}.jsonl", "L4NLP/LEval", f"LEval/{folder}/{name}.jsonl")


def metric_of(name: str, evaluation: str, place: str) -> str | None:
    """None for the rows that L-Eval leaves to people or to a judging model."""
    exam = _EXAMS[name][1] if name in _EXAMS else "leval_exam"
    metrics = {"exam": exam, "f1": "f1", "rouge": "rouge_l", "human": None, "llm": None}
    if (kind := evaluation.strip().lower()) not in metrics:
        raise InputError(
            f"{place}: {evaluation!r} is not one of L-Eval's evaluations.",
            "Write exam, f1, rouge, human or LLM.",
        )
    return metrics[kind]


class _Row(Row):
    input: str
    instructions: Texts
    outputs: Texts
    evaluation: str


def drafts(name: str, path: Path) -> Iterator[PromptText]:
    """Only the questions that a formula can score."""
    wording = _EXAMS[name][0] if name in _EXAMS else "request"
    for record in read_records(path):
        row = record.read(_Row, _REMEDY)
        if len(row.instructions) != len(row.outputs):
            counts = counted(len(row.instructions), "instruction"), counted(len(row.outputs), "output")
            raise InputError(f"{record.place} has {' and '.join(counts)}.", _REMEDY)
        metric = metric_of(name, row.evaluation, record.place)
        for question, answer in zip(row.instructions, row.outputs, strict=True):
            if metric and answer.strip():
                yield PromptText(
                    **worded(
                        "two_verdicts" if wording == "verdict" and "[fact:" in answer.lower() else wording
                    ),
                    document=row.input.strip(),
                    question=question.strip(),
                    metric=metric,
                    answers=(answer,),
                    answer_tokens=_ANSWER_TOKENS,
                )
