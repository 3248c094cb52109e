"""Judges of answers, all of which run on the host: rules, an NLI model, or an OpenAI-style endpoint."""

from collections.abc import Iterable, Sequence

from edgectx.checks.rag.cases.case import Case
from edgectx.checks.rag.cases.wording import language_of
from edgectx.checks.rag.grading.judge import Judge
from edgectx.checks.rag.grading.text import is_chinese
from edgectx.checks.rag.judges.cache import CachedJudge
from edgectx.checks.rag.judges.checks import right_answers
from edgectx.checks.rag.judges.rules import RulesJudge
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress

_NO_MODEL = ("--judge-model needs a judge that has a model.", "Add --judge nli or --judge URL.")


def judge_for(
    cases: Sequence[Case], spec: str | None, model: str | None, progress: Progress, *, in_a_run: bool
) -> Judge:
    """The judge that was named. By default NLI, unless keywords are all that the cases have."""
    by_meaning = [case for case in cases if case.has_points or not case.answerable]
    if not spec and model:
        raise InputError(*_NO_MODEL)
    # A run also checks each answer against its evidence, and rates it.
    judged = cases if in_a_run else [case for case in cases if case.ability] + by_meaning
    texts = (text for case in judged for text in (case.question, *right_answers(case)))
    languages = {language_of(case.question) for case in judged} | {"zh" for text in texts if is_chinese(text)}
    spec = spec or ("nli" if by_meaning else "rules")
    return open_judge(spec, model, progress, languages=sorted(languages), probe=in_a_run)


def open_judge(
    spec: str | None = None,
    model: str | None = None,
    progress: Progress | None = None,
    *,
    languages: Iterable[str] = (),
    probe: bool = False,
) -> Judge:
    """`spec` is rules, nli, nli:MODEL or an address. `model` may name the NLI model or the endpoint's.

    The NLI models for `languages` are fetched and tried now, so that a fault shows before a board is held.
    With `probe`, so is an endpoint.
    """
    kind, _, rest = (spec or "rules").strip().partition(":")
    if kind.lower() in ("http", "https"):
        from edgectx.checks.rag.judges.endpoint import EndpointJudge

        endpoint = EndpointJudge(f"{kind.lower()}:{rest}", model)
        if probe:
            endpoint.probe()
        return CachedJudge(endpoint)
    if kind.lower() == "nli":
        from edgectx.checks.rag.judges.nli import NliJudge

        judge = NliJudge((rest or model or "").removeprefix("hf:"), progress or Progress())
        for language in languages:
            judge.prepare(language)
        return CachedJudge(judge)
    if kind.lower() != "rules" or rest:
        # It is not quoted: a mistyped address may hold a password.
        raise InputError("--judge names no judge.", "Give rules, nli, nli:MODEL or http://HOST:PORT/v1.")
    if model:
        raise InputError(*_NO_MODEL)
    return RulesJudge()
