"""The parts of a report, in no format. Checks build them, and report/ writes them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal


@dataclass(frozen=True)
class Table:
    rows: Sequence[dict[str, str]]
    # The columns that hold words, which are set to the left; and those that hold whole sentences.
    words: tuple[str, ...] = ()
    prose: tuple[str, ...] = ()
    # In a terminal the title stands in place of the first column's name, and `meaning` is left out.
    title: str = ""
    meaning: str = ""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Text:
    text: str
    # Small print.
    note: bool = False


@dataclass(frozen=True)
class Quote:
    """A prompt or an answer, with its own line breaks."""

    text: str


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[str]


@dataclass(frozen=True)
class Findings:
    title: str
    # What was seen, and what to do about it.
    items: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Grid:
    """A heatmap."""

    corner: str
    columns: list[str]
    # Scores from 0 to 1. None was not measured.
    rows: dict[str, list[float | None]]
    title: str
    note: str


@dataclass(frozen=True)
class Details:
    """Blocks that a page shows folded."""

    summary: str
    blocks: Sequence["Block"]
    # "pass", "FAIL" or another word, to stand before the summary; and small print to follow it.
    outcome: str = ""
    note: str = ""


@dataclass(frozen=True)
class Question:
    """One of the user's own questions at one length."""

    # The user's name for it. Empty where the user gave none.
    name: str
    question: str
    context: int
    outcome: Literal["pass", "FAIL", "unscored", "not asked"]
    answer: str | None = None
    # Why it did not pass.
    why: str = ""


Block = Table | Text | Quote | Bullets | Findings | Grid | Details | Question


class Depth(IntEnum):
    """How much a format shows. Each shows what the ones before it do."""

    MARKDOWN = 0
    TERMINAL = 1
    PAGE = 2


@dataclass(frozen=True)
class Section:
    # A page shows it, and joins the sections that have the same one.
    title: str
    blocks: Sequence[Block]
    depth: Depth = Depth.MARKDOWN
    # True if a terminal shows it only with --verbose.
    verbose: bool = False
    # JUnit has a test case for each.
    questions: Sequence[Question] = ()


@dataclass(frozen=True)
class Line:
    label: str
    # Along the chart's axis, such as tokens; and the value there.
    points: Sequence[tuple[float, float]]
    # Where on that axis it fails.
    failures: Sequence[int] = ()
    limit: float | None = None
    # A line that the others are held against, drawn in grey.
    reference: bool = False
    # Where only a bound on the figure is known. These are drawn apart, and no line joins them.
    bounds: Sequence[tuple[float, float]] = ()
    bounds_label: str = "at least"


@dataclass(frozen=True)
class Chart:
    title: str
    lines: Sequence[Line]
    x_label: str = "context, tokens"
    logarithmic: bool = False
    # Of a chart whose axis is not the context: the title of the section that shows it.
    section: str | None = None
