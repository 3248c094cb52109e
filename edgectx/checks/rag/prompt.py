"""A case and its numbered evidence as the text of a message."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.cases.wording import case_wording, language_of
from edgectx.checks.rag.grading.refusal import PRESCRIBED
from edgectx.checks.rag.retrieval.chunks import Chunk
from edgectx.core.sample_data import Json
from edgectx.util.errors import InputError
from edgectx.util.textfile import read_text

_SLOT = re.compile(r"\{(evidence|context|question|refusal|instruction)\}")


def _filled(template: str, case: Case, passages: Sequence[Chunk]) -> str:
    """In one pass, so that braces in a document or a question stay text."""
    language = language_of(case.question)
    instruction = case.instruction or (case.ability == "correction" and case_wording(language).correction)
    evidence = "\n\n".join(f"[{number}] {passage.text}" for number, passage in enumerate(passages, 1))
    values = {"evidence": evidence, "context": evidence, "question": case.question}
    values |= {"refusal": PRESCRIBED[language], "instruction": f"\n{instruction}" if instruction else ""}
    return _SLOT.sub(lambda slot: values[slot[1]], template)


@dataclass(frozen=True)
class Prompter:
    # The user's own, in place of the shipped wording.
    template: str | None = None

    def with_evidence(self, case: Case, passages: Sequence[Chunk]) -> str:
        return _filled(
            self.template or case_wording(language_of(case.question)).with_evidence, case, passages
        )

    def without_evidence(self, case: Case) -> str:
        return _filled(case_wording(language_of(case.question)).without_evidence, case, ())

    def describe(self) -> list[Json | str | None]:
        return [self.template, *(asdict(case_wording(name)) | {"no": no} for name, no in PRESCRIBED.items())]


def read_template(path: Path) -> str:
    template = read_text(path).strip()
    slots = _SLOT.findall(template)
    if "question" not in slots or slots.count("evidence") + slots.count("context") != 1:
        raise InputError(
            f"{path} must hold {{question}}, and {{evidence}} once.",
            "Put them where the question and the numbered passages go.",
        )
    return template
