"""Takes an earlier run as a gate's baseline, and refuses one that measured something else."""

from collections.abc import Collection, Iterator

from edgectx.checks.check import MODEL_DEPENDENT
from edgectx.core.figures import Baseline
from edgectx.core.results import Result, Status
from edgectx.core.run import Run, model_hashes
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.core.settings import Settings
from edgectx.engines.registry import ENGINES
from edgectx.metrics.metric import CONTEXT_TOLERANCE
from edgectx.prompting.workload import Workload
from edgectx.run.sameness import differences
from edgectx.store.records import find_record, result_of
from edgectx.util.errors import InputError
from edgectx.util.units import round_down_length

_SAME_SETTINGS = ("seed", "system", "answer_tokens")


def load_baseline(name: str) -> Result:
    result = result_of(find_record(name, exactly=True))
    # Held against a run that had regressed, the same regression would pass.
    if result.exit_code:
        state = "did not pass" if result.status is Status.COMPLETED else f"is {result.status}"
        raise InputError(f"the baseline {name} {state}.", "Give a run that passed.")
    if any(row.prompt for row in result.lengths):
        raise InputError(
            f"the baseline {name} ran --prompt files, and a gate does not.", "Give a gate or a plain run."
        )
    return result


def summarize(result: Result) -> Baseline:
    verdict = result.verdict
    assert result.run_id
    assert verdict.max_context
    figures = {
        row.context: row.figures
        for row in result.lengths
        if row.status == "pass" and row.context <= verdict.max_context
    }
    source = next((energy["source"] for row in result.lengths if (energy := row.get("energy"))), None)
    firmware = result.board["firmware"]
    return Baseline(result.run_id, firmware, verdict.max_context, figures, source, result.power_mode)


def with_baseline_lengths(settings: Settings, result: Result) -> Settings:
    """The baseline's lengths have figures to compare, and its verdict must still be reached."""
    assert settings.require
    reach = result.verdict.max_context or 0
    # A verdict that a limit bound lies right at that limit, and would fail by noise alone.
    if not result.verdict.at_least:
        reach = round_down_length(reach * (1 - CONTEXT_TOLERANCE.of(settings)))
    top = max(settings.require, reach)
    earlier = (length for length in result.settings["lengths"] if length < top)
    return settings.model_copy(update={"lengths": tuple(sorted({*settings.lengths, *earlier, top}))})


def _refuse(result: Result, changes: list[str], remedy: str) -> None:
    if changes:
        raise InputError(f"this gate is unlike its baseline {result.run_id}: {'; '.join(changes)}.", remedy)


def _other_questions(then: Json, now: Json, same_model: bool) -> Iterator[str]:
    # Another model has other tokens, and so another amount of filler.
    unlike = () if same_model else MODEL_DEPENDENT
    for name in then:
        before, after = (
            {k: v for k, v in each.get(name, {}).items() if k not in unlike} for each in (then, now)
        )
        yield from differences(before, after, name) if name in now else [f"it checked {name}"]


def require_alike(result: Result, run: Run, workload: Workload, allowed: Collection[str]) -> None:
    if result.engine != run.plan.engine:
        then, now = (ENGINES[str(name)].label for name in (result.engine, run.plan.engine))
        _refuse(result, [f"it measured {then}, and this one measures {now}"], "Make a new baseline.")
    then, now = (", ".join(each.prompts.get("frames", ())) or "none" for each in (result, run))
    if then != now:
        _refuse(
            result,
            [f"its frames were {then}, and are now {now}"],
            "Give its --image, or make a new baseline.",
        )
    same_model = model_hashes(result.model) == model_hashes(run.model)
    if not same_model and "model" not in allowed:
        change = f"the model was {result.model['name']} ({model_hashes(result.model)[0][:12]})"
        _refuse(
            result,
            [f"{change}, and is now {run.model['name']} ({model_hashes(run.model)[0][:12]})"],
            "If that is meant, add --allow-change model.",
        )

    def asked(settings: Json, prompts: Json) -> Json:
        corpus = {"corpus": prompts["corpus_sha256"][:12], "language": prompts["language"]}
        return {name: settings[name] for name in _SAME_SETTINGS} | corpus

    changes = list(
        differences(asked(result.settings, result.prompts), asked(run.settings.model_dump(), run.prompts), "")
    )
    changes += [
        f"it checked {check}" for check in result.settings["checks"] if check not in run.settings.checks
    ]
    # Such a baseline is slow by design, and would hide slower firmware.
    if (result.settings.get("heat_soak") or 0) > (run.settings.heat_soak or 0):
        changes.append("it was timed after a longer --heat-soak")
    if "load" in result.board["hooks_sha256"] and "load" not in run.board["hooks_sha256"]:
        changes.append("it was timed under hooks.load")
    changes += _other_questions(result.prompts.get("exams", {}), run.prompts.get("exams", {}), same_model)
    _refuse(result, changes, "Use the baseline's settings, or make a new baseline.")
    common = [row for row in result.lengths if row.status == "pass" and row.context in run.settings.lengths]
    if not common:
        _refuse(result, ["they have no length in common"], "Add one of the baseline's with --lengths.")
    # Another model has other tokens, so only the text can be the same.
    for row in common if same_model else ():
        if row.prompt_sha256 != workload.timed_prompt(Target(row.context)).prompt.sha256:
            remedy = "Use the baseline's --checks and shortest length, or make a new baseline."
            _refuse(result, [f"the prompt at {row.context} tokens is another"], remedy)


def require_same_kind_of_board(result: Result, identity: Json, allowed: Collection[str]) -> None:
    """Another unit of the same kind will do."""
    then, now = (
        {name: each[name] for name in ("model", "machine")} for each in (result.board["identity"], identity)
    )
    if "board" not in allowed:
        _refuse(
            result, list(differences(then, now, "the board's")), "If that is meant, add --allow-change board."
        )
