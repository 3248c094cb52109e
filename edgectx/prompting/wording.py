"""The words that prompts are made of, from prompts/LANGUAGE.toml."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

from edgectx.util.paths import shipped_dir

HAN = re.compile(r"[\u3400-\u9fff]")


@dataclass(frozen=True)
class NeedleWording:
    statement: str
    request: str
    cue: str
    syllables_in_name: int
    syllables: str


@dataclass(frozen=True)
class FillerWording:
    sentences: list[str]
    words: dict[str, list[str]]


@dataclass(frozen=True)
class Wording:
    opening: str
    question: str
    file_question: str
    # Of a built conversation, where the user gives none.
    system: str
    needle: NeedleWording
    filler: FillerWording | None


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((shipped_dir("prompts") / f"{name}.toml").read_text(encoding="utf-8"))


def load_wording(language: str) -> Wording:
    table = _read(language)
    needle, filler = NeedleWording(**table.pop("needle")), table.pop("filler", None)
    return Wording(**table, needle=needle, filler=FillerWording(**filler) if filler else None)


@dataclass(frozen=True)
class AskingWording:
    question: str
    cue: str
    question_for_all: str
    separator: str


def load_asking(language: str) -> AskingWording:
    return AskingWording(**_read(f"server-{language}"))


def load_vision_wording() -> list[dict[str, str]]:
    return list(_read("vision")["wordings"])


def detect_language(text: str) -> str:
    sample = text[:100_000]
    return "zh" if len(HAN.findall(sample)) > len(sample) / 5 else "en"
