"""Judges of answers, all of which run on the host: rules, an NLI model, or an OpenAI-style endpoint."""

from edgectx.errors import InputError
from edgectx.judges.rules import RulesJudge
from edgectx.progress import Progress
from edgectx.scoring.answers.judge import Judge


def open_judge(spec: str | None = None, model: str | None = None, progress: Progress | None = None) -> Judge:
    if (spec or "rules").strip().lower() == "rules":
        return RulesJudge()
    raise InputError(f"--judge: there is no judge {spec!r}.", "Give rules.")
