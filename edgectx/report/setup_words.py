"""How two runs' set-ups differ, in words."""

import re
from collections.abc import Iterable
from typing import Any

from edgectx.checks.loaded import FIGURES
from edgectx.core.sample_data import Json
from edgectx.util.flag import dashed

_HASH = re.compile(r"\b(?=\d*[a-f])[0-9a-f]{12,}\b")
_LIMITS = {f"limits.{metric.limit.key}": metric for metric in FIGURES if metric.limit}
_FLAG_TABLES = ("runtime", "thresholds", "tolerances")
# By how its name begins, what a hash is of. The first that fits is taken.
_HASHED = {
    "model.sha256": "the model's file",
    "model.": "the model's other files, such as its projector",
    "board.hooks": "the profile's hooks",
    "board.": "the board itself",
    "engine.": "the engine's build",
    "prompts.frames": "the images",
    "prompts.corpus": "the corpus",
    "prompts.exams": "the questions, their documents or their grading",
    "prompts.": "the prompts",
}


def _subject(name: str) -> str:
    table, _, key = name.partition(".")
    if (metric := _LIMITS.get(name)) and metric.limit:
        return dashed(metric.limit.name)
    if table in _FLAG_TABLES:
        return dashed(key)
    return re.sub(r"[._]", " ", name.removeprefix("prompts.exams."))


def value_words(name: str, value: Any) -> str:
    if value in (None, []):
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if name in _LIMITS:
        return _LIMITS[name].unit.words(value)
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _change(name: str, a: Any, b: Any) -> str:
    hashed = "sha256" in name or (name != "board.firmware" and _HASH.search(f"{a} {b}"))
    if hashed and (what := next((w for start, w in _HASHED.items() if name.startswith(start)), None)):
        return what
    return f"{_subject(name)}: {value_words(name, a)} -> {value_words(name, b)}"


def change_lines(changes: Iterable[Json]) -> list[str]:
    """A hash says only that something differs, so that is all that is said."""
    shown = (each for each in changes if each["name"] not in ("named", "checks_named", "runtime_named"))
    return list(dict.fromkeys(_change(each["name"], each["a"], each["b"]) for each in shown))
