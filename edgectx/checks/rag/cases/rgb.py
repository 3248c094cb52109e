"""Cases from the files of RGB (Chen et al., 2024), each with its own true and noisy passages."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.cases.files import checked_cases
from edgectx.checks.rag.cases.wording import case_wording, language_of
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.records import Row, Texts, read_records
from edgectx.util.seeded import Seeded

_RGB_PASSAGES = 5
_NOISE = "noise"


class _Row(Row):
    id: str
    query: str
    answer: str | tuple[Texts, ...]
    # In the integration files, a list for each part of the question.
    positive: tuple[str, ...] | tuple[tuple[str, ...], ...]
    negative: tuple[str, ...]
    positive_wrong: tuple[str, ...] = ()


@dataclass(frozen=True)
class Mix:
    """Without `noise` or `passages`, a case gets every passage of its row."""

    noise: float | None = None
    passages: int | None = None
    counterfactual: bool = False

    def __post_init__(self) -> None:
        if not 0 <= (self.noise or 0) <= 1 or (self.passages is not None and self.passages < 1):
            raise InputError("--noise is a share from 0 to 1, and --passages 1 or more.", "Correct it.")

    def counts(self, parts: int) -> tuple[int | None, int | None]:
        """Of true passages and of noise. Unless all is noise, each part of a question keeps one."""
        if self.noise is None and self.passages is None:
            return None, None
        total = self.passages or _RGB_PASSAGES
        noisy = math.ceil(round(total * (self.noise or 0), 6))
        true = 0 if self.noise == 1 else max(parts, total - noisy)
        return true, max(0, total - true)


def _passages(texts: tuple[str, ...], source: str) -> list[Json]:
    cleaned = filter(None, (" ".join(text.split()) for text in texts))
    return [{"text": text, "source": source, "chunk": f"{source}#{n}"} for n, text in enumerate(cleaned, 1)]


def _true_parts(row: _Row, counterfactual: bool) -> list[list[Json]]:
    if counterfactual:
        return [_passages(row.positive_wrong, "altered")]
    groups = [group for group in row.positive if not isinstance(group, str)]
    if groups:
        return [_passages(group, f"part-{number}") for number, group in enumerate(groups, 1)]
    return [_passages(tuple(map(str, row.positive)), "evidence")]


def _fields(row: _Row, mix: Mix) -> Json:
    parts, wording = _true_parts(row, mix.counterfactual), case_wording(language_of(row.query))
    max_true, max_noisy = mix.counts(len(parts))
    true = list(filter(None, chain.from_iterable(zip_longest(*parts))))[:max_true]
    passages = Seeded(0, f"rgb/{row.id}").shuffled(true + _passages(row.negative, _NOISE)[:max_noisy])
    fields: Json = {"id": row.id, "question": row.query, "passages": passages}
    if not true:
        return fields | {"expect": "refuse"}
    fields["keywords"] = [row.answer] if isinstance(row.answer, str) else list(row.answer)
    fields["sources"] = list(dict.fromkeys(passage["source"] for passage in true))
    fields["chunks"] = [passage["chunk"] for passage in true]
    if len(parts) > 1:
        fields["ability"] = "integration"
    if mix.counterfactual:
        fields["keywords"].append(wording.flags_errors)
        fields["instruction"] = wording.false_documents
    return fields


def _entries(path: Path, mix: Mix) -> Iterator[tuple[str, Json]]:
    for record in read_records(path):
        row = record.read(_Row, "Give one of RGB's files, such as en_refine.json.")
        if mix.counterfactual and not row.positive_wrong:
            raise InputError(f"{record.place} has no altered passages.", "Give one of RGB's *_fact files.")
        yield record.place, _fields(row, mix)


def import_rgb(path: Path, mix: Mix) -> list[Case]:
    return checked_cases(_entries(path, mix))
