"""Reads SQuAD and HotpotQA, as their authors publish them or as rows exported from the hub."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from edgectx.util.errors import InputError
from edgectx.util.records import Row, Texts, read_records

_SQUAD = "Give --squad a file such as dev-v2.0.json."
_HOTPOTQA = "Give --hotpotqa a file such as hotpot_dev_distractor_v1.json."


@dataclass(frozen=True)
class QaItem:
    question: str
    answers: tuple[str, ...]
    gold: tuple[str, ...]
    # Paragraphs on the same subject, which make the hardest distractors.
    neighbours: Sequence[str]


@dataclass(frozen=True)
class QuestionSet:
    items: tuple[QaItem, ...]
    paragraphs: tuple[str, ...]


def _rows_of_columns(value: Any) -> Any:
    """The hub stores a list of pairs as a pair of lists."""
    if isinstance(value, dict) and all(isinstance(column, list) for column in value.values()):
        titles, *rest = (value[key] for key in sorted(value, key=lambda key: key != "title"))
        return list(zip(titles, *rest, strict=False))
    return value


class _Answers(Row):
    text: Texts


class _SquadQuestion(Row):
    question: str
    answers: Annotated[
        tuple[_Answers, ...], BeforeValidator(lambda value: [value] if isinstance(value, dict) else value)
    ]
    is_impossible: bool = False


class _SquadRow(_SquadQuestion):
    title: str = ""
    context: str


class _SquadParagraph(Row):
    context: str
    qas: tuple[_SquadQuestion, ...]


class _SquadArticle(Row):
    paragraphs: tuple[_SquadParagraph, ...]


class _Squad(Row):
    data: tuple[_SquadArticle, ...]


class _Hotpot(Row):
    question: str
    answer: str
    context: Annotated[tuple[tuple[str, Texts], ...], BeforeValidator(_rows_of_columns)]
    supporting_facts: Annotated[tuple[tuple[str, int], ...], BeforeValidator(_rows_of_columns)]


def _squad_paragraphs(path: Path) -> Iterator[tuple[object, str, Sequence[_SquadQuestion]]]:
    """Each with something that names its article."""
    for record in read_records(path):
        if "context" in record.fields:
            row = record.read(_SquadRow, _SQUAD)
            yield row.title, row.context, [row]
            continue
        for number, article in enumerate(record.read(_Squad, _SQUAD).data):
            for paragraph in article.paragraphs:
                yield (record.place, number), paragraph.context, paragraph.qas


def _collected(path: Path, items: list[QaItem], paragraphs: list[str], remedy: str) -> QuestionSet:
    unique = tuple(filter(None, dict.fromkeys(paragraphs)))
    usable = tuple(
        item for item in items if item.answers and all(item.gold) and 0 < len(item.gold) < len(unique)
    )
    if not usable:
        raise InputError(
            f"{path} has no question with an answer and other paragraphs to hide it among.", remedy
        )
    return QuestionSet(usable, unique)


def read_squad(path: Path) -> QuestionSet:
    items: list[QaItem] = []
    articles: dict[object, list[str]] = {}
    for key, context, questions in _squad_paragraphs(path):
        article, paragraph = articles.setdefault(key, []), context.strip()
        if paragraph and paragraph not in article:
            article.append(paragraph)
        for asked in (asked for asked in questions if not asked.is_impossible):
            answers = dict.fromkeys(text for answer in asked.answers for text in answer.text if text.strip())
            items.append(QaItem(asked.question.strip(), tuple(answers), (paragraph,), article))
    return _collected(
        path, items, [paragraph for article in articles.values() for paragraph in article], _SQUAD
    )


def read_hotpotqa(path: Path) -> QuestionSet:
    items, paragraphs = [], []
    for record in read_records(path):
        row = record.read(_Hotpot, _HOTPOTQA)
        texts = {title: f"{title}\n{''.join(sentences)}".strip() for title, sentences in row.context}
        own = list(filter(None, texts.values()))
        paragraphs += own
        # A title that the context lacks gives an empty paragraph, for which the question is dropped.
        gold = tuple(dict.fromkeys(texts.get(title, "") for title, _ in row.supporting_facts))
        items.append(QaItem(row.question.strip(), (row.answer,) if row.answer.strip() else (), gold, own))
    return _collected(path, items, paragraphs, _HOTPOTQA)
