"""A question, and what a right answer to it looks like."""

import difflib
import hashlib
import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from edgectx.checks.rag.grading.gses import Point
from edgectx.checks.rag.grading.judge import Ability
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.schema import Checked, Lowered, validate
from edgectx.util.textfile import as_typed
from edgectx.util.textflags import MAX_TEXT_CHARACTERS

_PAGES = r"\d+(?:\s*[-–]\s*\d+)?"
_SOURCE_WITH_PAGES = re.compile(rf"(.+?)\s*[:：]\s*({_PAGES}(?:\s*[,，、]\s*{_PAGES})*)")
_CHUNK_WITH_GRADE = re.compile(r"(.+?)\s*=\s*(\d+)")
_MAX_PAGES = 10_000
# What other tools and people's own spreadsheets call the same things.
_OTHER_NAMES = {
    "question": ("query", "user_input", "问题"),
    "id": ("case_id", "case", "编号"),
    "expect": ("expected", "expected_behaviour", "expected_behavior", "behaviour", "behavior", "预期行为"),
    "sources": ("source", "expected_sources", "expected_source", "来源"),
    "pages": ("page", "expected_pages", "页码"),
    "keywords": ("keyword", "expected_keywords", "keyword_groups", "关键词"),
    "reference": ("reference_answer", "ground_truth", "参考答案"),
    "points": ("key_points", "要点"),
    "chunks": ("chunk_labels", "relevant_chunks"),
    "tags": ("tag",),
    "images": ("image", "图片"),
    "history": ("chat_history", "conversation_history", "历史", "历史对话", "对话历史"),
}
_BEHAVIOURS = {"回答": "answer", "refusal": "refuse", "拒答": "refuse", "拒绝": "refuse"}
_FIELD_OF = {other: name for name, others in _OTHER_NAMES.items() for other in others}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _page_numbers(value: Any) -> list[Any]:
    pages: list[Any] = []
    # A Chinese keyboard types full-width digits and commas.
    typed = unicodedata.normalize("NFKC", ",".join(map(str, _listed(value))))
    for part in re.split(r"[,;、]", typed) if value else ():
        if span := re.fullmatch(r"\s*(\d+)\s*[-–]\s*(\d+)\s*", part):
            if not 0 <= int(span[2]) - int(span[1]) < _MAX_PAGES:
                raise ValueError(f"{part.strip()} is not a range of pages")
            pages += range(int(span[1]), int(span[2]) + 1)
        else:
            pages.append(part.strip())
    return pages


def _behaviour(value: Any) -> Any:
    word = unicodedata.normalize("NFKC", str(value)).strip(" .。").lower()
    return _BEHAVIOURS.get(word, word)


def _within_limit(text: str) -> str:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise ValueError(f"it is longer than {MAX_TEXT_CHARACTERS:,} characters")
    return text


Many = BeforeValidator(_listed)
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(as_typed)]
# What goes into a prompt whole. Passages are trimmed before they are tokenized.
Asked = Annotated[Text, AfterValidator(_within_limit)]
Page = Annotated[int, Field(ge=1)]


class Part(Checked):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Source(Part):
    """A document that holds the evidence. As text: `manual.pdf`, or `manual.pdf:3,7-9`."""

    source: Text
    pages: Annotated[tuple[Page, ...], BeforeValidator(_page_numbers)] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        if not isinstance(value, str | int):
            return value
        paged = _SOURCE_WITH_PAGES.fullmatch(str(value).strip())
        return {"source": paged[1], "pages": paged[2]} if paged else {"source": value}


class Label(Part):
    """Marks the first chunk that fits all that is given. As text: `manual.pdf#7`, or `manual.pdf#7=2`."""

    chunk: Text | None = None
    source: Text | None = None
    page: Page | None = None
    # Unlike a chunk's id, a few words of it still hold when the chunking changes.
    quote: Text | None = None
    grade: int = Field(default=1, ge=0, le=100)

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        if not isinstance(value, str | int):
            return value
        graded = _CHUNK_WITH_GRADE.fullmatch(str(value).strip())
        return {"chunk": graded[1], "grade": graded[2]} if graded else {"chunk": value}

    @model_validator(mode="after")
    def _marks_something(self) -> Self:
        if not (self.chunk or self.source or self.quote):
            raise ValueError("a label needs a chunk, a source or a quote")
        return self


class Passage(Part):
    """Evidence that comes with a case or a trace, and is never chunked."""

    text: Text
    source: Text | None = None
    page: Page | None = None
    chunk: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value


class Case(Part):
    id: Annotated[Text, Field(max_length=200)]
    question: Asked
    expect: Annotated[Literal["answer", "refuse"], BeforeValidator(_behaviour), Lowered] = "answer"
    sources: Annotated[tuple[Source, ...], Many] = ()
    # Every group must match, through any one of its members.
    keywords: Annotated[tuple[Annotated[tuple[Text, ...], Many, Field(min_length=1)], ...], Many] = ()
    reference: Text | None = None
    points: Annotated[tuple[Point, ...], Many] = ()
    # Other lists of points, any one of which also makes a right answer.
    alternatives: tuple[Annotated[tuple[Point, ...], Many], ...] = ()
    ordered: bool = False
    chunks: Annotated[tuple[Label, ...], Many] = ()
    ability: Annotated[Ability | None, Lowered] = None
    tags: Annotated[tuple[Text, ...], Many] = ()
    # Added to the prompt's instructions for this case alone.
    instruction: Asked | None = None
    passages: Annotated[tuple[Passage, ...], Many] = ()
    # Files, from the folder of the cases. They stand before the evidence.
    images: Annotated[
        tuple[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)], ...], Many
    ] = ()
    # The messages before the question, as they were written. See cases/history.py.
    history: tuple[Any, ...] = ()
    # The user's own fields, such as an owner or a note. They are kept, and decide nothing.
    other: Json = {}

    @property
    def answerable(self) -> bool:
        return self.expect == "answer"

    @property
    def has_points(self) -> bool:
        """Or a reference to draw them from."""
        return bool(self.points or self.reference or any(self.alternatives))

    @property
    def gradable(self) -> bool:
        return not self.answerable or bool(self.keywords) or self.has_points

    def fields(self) -> Json:
        """As a file holds it: without defaults, and in the shortest form that reads back the same."""
        fields = self.model_dump(mode="json", exclude_defaults=True, exclude={"other"})
        if self.ability == "refusal" and self.answerable:
            fields["expect"] = self.expect
        if self.keywords:
            fields["keywords"] = [group[0] if len(group) == 1 else group for group in fields["keywords"]]
        for name, kind, key in _SHORT_FORMS:
            for index, part in enumerate(getattr(self, name)):
                text = getattr(part, key)
                if text and kind.model_validate(text) == part:
                    fields[name][index] = text
        return fields | self.other


_SHORT_FORMS = (("sources", Source, "source"), ("chunks", Label, "chunk"), ("points", Point, "statement"))
FIELDS = tuple(name for name in Case.model_fields if name != "other")


def field_name(written: str) -> str:
    """The field that a key or a column's title means. One of the user's own stays as it was written."""
    name = re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", written).strip().lower())
    name = _FIELD_OF.get(name, name)
    return name if name in (*FIELDS, "pages") else written.strip()


def is_given(value: Any) -> bool:
    # pandas writes an empty cell as NaN.
    if isinstance(value, float) and math.isnan(value):
        return False
    return value is not None and value != [] and not (isinstance(value, str) and not value.strip())


def _sorted_out(written: Mapping[str, Any], place: str) -> Json:
    fields: Json = {"other": {}}
    for key, value in written.items():
        name = field_name(key)
        if name not in (*FIELDS, "pages"):
            # A misspelt field would quietly take its check away.
            if meant := difflib.get_close_matches(name.lower(), FIELDS, n=1, cutoff=0.82):
                raise InputError(f"{place}: {name} is not a known field.", f"Did you mean {meant[0]}?")
            if is_given(value):
                fields["other"][name] = value
        elif is_given(value):
            if name in fields:
                raise InputError(f"{place}: {name} is given twice, once as {key!r}.", "Keep one of them.")
            fields[name] = value
    return fields


def automatic_id(question: str, *, long: bool = False) -> str:
    """Made from the question, so that it stays the same when cases are added or moved."""
    words = " ".join(as_typed(question).split()).encode(errors="replace")
    return "q-" + hashlib.sha256(words).hexdigest()[: 24 if long else 8]


def has_own_id(written: Mapping[str, Any]) -> bool:
    return any(field_name(key) == "id" and is_given(value) for key, value in written.items())


def make_case(written: Mapping[str, Any], place: str) -> Case:
    """`place` is the file and the line, for messages."""
    fields = _sorted_out(written, place)
    if "pages" in fields:
        sources = _listed(fields.get("sources", []))
        if len(sources) != 1 or isinstance(sources[0], dict):
            raise InputError(
                f"{place}: pages needs exactly one source.", "Write each with its own, as in manual.pdf:3,7."
            )
        fields["sources"] = [{"source": sources[0], "pages": fields.pop("pages")}]
    if str(fields.get("ability", "")).strip().lower() == "refusal":
        fields.setdefault("expect", "refuse")
    fields.setdefault("id", automatic_id(str(fields.get("question"))))
    return validate(Case, fields, lambda location: f"{place}: {'.'.join(location[:2])}")
