"""Judges one length's quality against the controls."""

from statistics import fmean

from edgectx.checks.needle import scoring as needles
from edgectx.checks.perplexity.scoring import decoding_gap, perplexity
from edgectx.core.index import SampleIndex
from edgectx.core.results import LengthResult
from edgectx.core.samples import Kind, Target


def judge_decoding(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    most = evidence.settings.thresholds.max_decoding_gap
    for answer in evidence.results(target, Kind.ANSWER):
        row.answer, row.answer_cut = answer["text"], answer["ended_at"] is None
        if not answer["finite"]:
            row.fail("decoding", "the model's output is not finite")
    for scored in evidence.results(target, Kind.DECODING):
        if (gap := decoding_gap(scored)) is None:
            row.fail("decoding", "the model's output is not finite")
        elif gap > most:
            row.fail(
                "decoding", f"single tokens and a batch disagree by {gap:.2f} nats a token, over {most:g}"
            )


def judge_end_of_turn(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    """A model that can't end its turn goes on to write the user's next message."""
    if reason := evidence.wrong_end_of_turn:
        row.fail("end_of_turn", reason)
    for answer in evidence.results(target, Kind.ANSWER) if evidence.has_quality_checks else ():
        if marker := answer.get("turn_marker"):
            row.fail("end_of_turn", f"the answer went on through the turn marker {marker}")


def judge_perplexity(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    if insane := evidence.insane_control(target):
        row.fail("perplexity", insane)
    control_sample, scored = evidence.perplexity_control(target), evidence.latest(target, Kind.PERPLEXITY)
    control = perplexity(control_sample) if control_sample else None
    if control is not None:
        row.controls["perplexity"] = control
    if scored is None:
        return
    if "unmeasured" in scored:
        row.unmeasured["perplexity"] = scored["unmeasured"]
        return
    row.perplexity = perplexity(scored)
    if row.perplexity is None or control is None:
        row.unmeasured["perplexity_ratio"] = reason = "the model's output is not finite"
        row.fail("perplexity", reason)
        if row.perplexity is None:
            row.unmeasured["perplexity"] = reason
        return
    row.perplexity_ratio = ratio = row.perplexity / control
    if ratio > (most := evidence.settings.thresholds.max_perplexity_ratio):
        row.fail("perplexity", f"{ratio:.2f} times the control is over the limit of {most:g}")


def _fail_for_a_weak_control(row: LengthResult, evidence: SampleIndex, reason: str) -> None:
    others = [*(check for check in evidence.checks if check != "needle"), *evidence.settings.tasks]
    row.unmeasured["needle"] = reason
    way_out = f"if this model never could, leave needles out with --checks {','.join(others) or 'none'}"
    row.fail("needle", f"{reason}; {way_out}")


def judge_needles(row: LengthResult, evidence: SampleIndex, target: Target) -> None:
    if reason := evidence.weak_needle_control():
        row.controls["needle"] = fmean(evidence.needle_controls.values())
        _fail_for_a_weak_control(row, evidence, reason)
        return
    rounds = evidence.results(target, Kind.NEEDLE)
    if not rounds:
        return
    if "unmeasured" in rounds[0]:
        row.unmeasured["needle"] = rounds[0]["unmeasured"]
        return
    scored = {
        name: [item for each in rounds for item in each.get(name, ())]
        for name in ("needles", "logprobs", "best_logprobs", "answers")
    }
    scores, controls = needles.needle_scores(scored), evidence.needle_controls
    retrieval = needles.compare(scores, controls)
    row.controls["needle"] = retrieval.control
    if reason := evidence.weak_needle_control(retrieval.control):
        _fail_for_a_weak_control(row, evidence, reason)
        return
    row.scores["needle"] = retrieval.score
    answers = {n["number"]: answer for n, answer in zip(scored["needles"], scored["answers"], strict=False)}
    each = [
        {
            "name": n["name"],
            "depth": n["depth"],
            "score": scores[n["number"]],
            "control": controls[n["number"]],
            **({"answer": answers[n["number"]]} if answers else {}),
        }
        for n in sorted(scored["needles"], key=lambda needle: needle["depth"])
    ]
    row.needles = {
        "ratio": retrieval.ratio,
        "interval": [retrieval.low, retrieval.high],
        "rounds": len(rounds),
        "each": each,
    }
    least = evidence.settings.thresholds.min_needle_ratio
    if retrieval.ratio < least:
        row.fail("needle", f"{retrieval.ratio:.1%} of the control is under the floor of {least:.0%}")
    if retrieval.low < least < retrieval.high:
        row.marginal.append("needle")


JUDGES = {"perplexity": judge_perplexity, "needle": judge_needles}
