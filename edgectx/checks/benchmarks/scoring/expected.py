"""What a reply is held against. It is stored as JSON, so that a reply can be scored without its prompt."""

import re

from pydantic import Field, field_validator

from edgectx.util.schema import Checked


class Expected(Checked):
    answers: tuple[str, ...] = Field(min_length=1)
    # The question itself. A reply may repeat what it names without that counting as a guess.
    asked: str = ""
    # A regular expression for what else could have been an answer. By default, the answers' own shape.
    lookalike: str | None = None
    # Each answer belongs to one of several questions, which were asked in this order.
    ordered: bool = False
    # Every label of a classification task.
    classes: tuple[str, ...] = ()
    # After worked examples a model goes on to invent more of them, so only its first line counts.
    first_line: bool = False

    @field_validator("answers")
    @classmethod
    def _without_blanks(cls, answers: tuple[str, ...]) -> tuple[str, ...]:
        # Every reply contains the empty string.
        if not (kept := tuple(answer for answer in answers if answer.strip())):
            raise ValueError("every expected answer is blank")
        return kept

    @field_validator("lookalike")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(f"(?:{pattern})")
        except re.error as error:
            raise ValueError(f"{pattern!r} is not a regular expression") from error
        return pattern
