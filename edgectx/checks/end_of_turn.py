"""A model that can't end its turn goes on to write the user's next message."""

from dataclasses import dataclass

from edgectx.checks.check import Check
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import ANSWER, LOAD
from edgectx.core.results import LengthResult


@dataclass(frozen=True, kw_only=True)
class EndOfTurnFlags:
    """It has none."""


def _wrong_token(index: SampleIndex) -> str | None:
    """Only of an engine that stops where llama.cpp does. Others have stop words of their own."""
    from edgectx.engines.registry import ENGINES

    if not (token := index.plan.unheeded_end_of_turn) or not index.has_quality_checks:
        return None
    if not ENGINES[index.plan.engine].stops_like_llama_cpp(index.everywhere(LOAD)):
        return None
    return f"the chat template ends an answer with {token}, which the model's header does not stop at"


class EndOfTurn(Check):
    name, selectable, shows_answer = "end_of_turn", False, True

    def rules_out_every_length(self, index: SampleIndex) -> bool:
        return _wrong_token(index) is not None

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        if reason := _wrong_token(index):
            row.fail(self.name, reason)
        for answer in index.results(row.target, ANSWER) if index.has_quality_checks else ():
            if marker := answer.get("turn_marker"):
                row.fail(self.name, f"the answer went on through the turn marker {marker}")


CHECK = EndOfTurn()
