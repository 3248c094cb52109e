"""The words that a case is asked in, from prompts/cases.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache

from edgectx.checks.rag.grading.text import is_chinese
from edgectx.util.paths import shipped_dir


@dataclass(frozen=True)
class CaseWording:
    with_evidence: str
    without_evidence: str
    correction: str
    false_documents: str
    flags_errors: list[str]


@cache
def case_wording(language: str) -> CaseWording:
    table = tomllib.loads((shipped_dir("prompts") / "cases.toml").read_text(encoding="utf-8"))
    return CaseWording(**table[language])


def language_of(question: str) -> str:
    return "zh" if is_chinese(question) else "en"
