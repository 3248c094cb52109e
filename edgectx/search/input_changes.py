"""What was added, removed or changed between two runs' inputs, in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from edgectx.checks.loaded import FIGURES
from edgectx.search.comparable import match_cases, pair_off, why_not_compared
from edgectx.search.inputs import AskedCase, Inputs
from edgectx.util.units import counted, first_few


@dataclass(frozen=True)
class InputChange:
    # To follow "with", as the cause of a step in a trend.
    cause: str
    sentence: str


_REGRADED = "counts as worse only if its answer has changed too, and never as better"
# By their names in `Inputs.hashes`. The others show in the run's set-up, or in what is not compared.
_CHANGES = {
    "system": InputChange("another system prompt", "The system prompt has changed."),
    "corpus": InputChange("another corpus", "The corpus has changed."),
    "images": InputChange("other images", "The images have changed."),
    "documents": InputChange("other documents", "The documents, or their chunks, have changed."),
    "retrieval": InputChange("other retrieval settings", "The retrieval settings have changed."),
    "wording": InputChange(
        "another prompt for the cases", "The cases' template, order of evidence or answer length has changed."
    ),
    "judge": InputChange("another judge", f"The judge has changed, so a case {_REGRADED}."),
}
_LABELS = {metric.name: metric.label for metric in FIGURES}
_MAX_QUOTED = 5


def _about(cases: Sequence[AskedCase], what: str, remark: str = "") -> Iterator[InputChange]:
    """`what` follows "was" or "were"."""
    if cases:
        count, verb = counted(len(cases), "case"), "was" if len(cases) == 1 else "were"
        questions = first_few([f'"{case.question}"' for case in cases], _MAX_QUOTED)
        yield InputChange(f"{count} {what}", f"{count} {verb} {what}{remark}: {questions}.")


def _by_outcome(cases: Sequence[AskedCase], what: str, remark: str = "") -> Iterator[InputChange]:
    """Says how they did, since to take out a case that fails raises the mean."""
    failed = [case for case in cases if min(case.scores.values(), default=1) < 1]
    passed = [case for case in cases if min(case.scores.values(), default=0) == 1]
    yield from _about(failed, f"{what} after failing", remark)
    yield from _about(passed, f"{what} after passing", remark)
    yield from _about([case for case in cases if not case.scores], what, remark)


def _case_changes(then: Inputs, now: Inputs) -> Iterator[InputChange]:
    common, gone, new = match_cases(then, now)
    reworded, gone, new = pair_off(gone, new, lambda case: case.id)
    yield from _about(new, "added")
    yield from _by_outcome(gone, "removed")
    yield from _by_outcome([before for before, _ in reworded], "replaced", ", and so not compared")
    known = [(before, after) for before, after in common if before.grading_hash and after.grading_hash]
    edited = [before for before, after in known if before.grading_hash != after.grading_hash]
    for change in _by_outcome(edited, "edited"):
        yield InputChange(change.cause, f"{change.sentence} An edited case {_REGRADED}.")
    if not (then.differs(now, "documents") or then.differs(now, "retrieval")):
        moved = [after for before, after in known if before.evidence_hash != after.evidence_hash]
        yield from _about(moved, "given other evidence")


def input_changes(then: Inputs, now: Inputs) -> list[InputChange]:
    changes = [change for name, change in _CHANGES.items() if then.differs(now, name)]
    for verb, has, lacks in (("added", now, then), ("left out", then, now)):
        changes += [
            InputChange(f"the check {name} {verb}", f"The check {name} was {verb}.")
            for name in has.checks
            if name not in lacks.checks
        ]
    return [*changes, *_case_changes(then, now)]


def not_compared(then: Inputs, now: Inputs, lengths: Sequence[int]) -> list[str]:
    """Names the first run's quality figures that the second can't be held against, a sentence a reason."""
    figures: dict[str, list[str]] = {}
    for name in then.measured:
        # A check that is gone, and the last case of a kind, are among the changes.
        if name in then.case_groups - now.case_groups or name in then.described.keys() - now.described.keys():
            continue
        reasons = {length: why_not_compared(name, then, now, length) for length in lengths}
        for reason in dict.fromkeys(filter(None, reasons.values())):
            where = [str(length) for length in lengths if reasons[length] == reason]
            at = f" at {' and '.join(where)}" if len(where) < len(lengths) else ""
            figures.setdefault(reason, []).append(f"{_LABELS.get(name, name)}{at}")
    return [f"Not compared, because {reason}: {', '.join(names)}." for reason, names in figures.items()]
