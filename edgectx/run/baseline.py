"""Takes an earlier run as a gate's baseline, and refuses one that would hide a regression."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from edgectx.core.figures import Baseline
from edgectx.core.plan import Plan
from edgectx.core.results import Result, Status
from edgectx.core.run import Run, model_hashes
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target
from edgectx.core.settings import Settings
from edgectx.engines.registry import ENGINES
from edgectx.metrics.metric import CONTEXT_TOLERANCE
from edgectx.prompting.workload import Workload
from edgectx.run.sameness import differences
from edgectx.search.comparable import OTHER_PROMPTS, earlier_answers, match_cases, why_not_compared
from edgectx.search.input_changes import input_changes, not_compared
from edgectx.search.inputs import Inputs, case_groups, inputs_of, make_inputs
from edgectx.store.records import find_record, result_of
from edgectx.util.errors import InputError
from edgectx.util.units import counted, first_few, round_down_length

# The keys of `Prober.describe` that decide how much work a check gives the board, with their flags.
_SETS_THE_LOAD = {"turn_tokens": "--turn-tokens", "users": "--slots"}
_AS_BEFORE = "Use the baseline's settings, or make a new baseline."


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
    if any(row.partial_scores for row in result.lengths):
        raise InputError(
            f"the baseline {name} passed before its last question, so its scores are not whole.",
            "Make the baseline with --export or --run-id. Such a gate asks every question.",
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


def _frames(prompts: Json) -> str:
    """By their sizes, which decide the time and the memory that they take."""
    return ", ".join(frame.split()[0] for frame in prompts.get("frames", ())) or "none"


def _other_load(result: Result, run: Run) -> Iterator[str]:
    """What would make this gate's speed or memory look better than the baseline's by design."""
    if (room := result.settings["answer_tokens"]) != run.settings.answer_tokens:
        yield f"--answer-tokens was {room}, and is now {run.settings.answer_tokens}"
    if (result.settings.get("heat_soak") or 0) > (run.settings.heat_soak or 0):
        yield "it was timed after a longer --heat-soak"
    if "load" in result.board["hooks_sha256"] and "load" not in run.board["hooks_sha256"]:
        yield "it was timed under hooks.load"
    for name, then in result.prompts.get("exams", {}).items():
        now = run.prompts.get("exams", {}).get(name, {})
        for key, flag in _SETS_THE_LOAD.items():
            if key in then and key in now and then[key] != now[key]:
                yield f"{flag} was {then[key]}, and is now {now[key]}"


def _counts(groups: Json) -> tuple[int, int]:
    """How many cases were asked, and how many flags left out."""
    left_out = (each.get("not_chosen", 0) for each in groups.values())
    return sum(each["cases"] for each in groups.values()), max(left_out, default=0)


def _left_unchecked(result: Result, run: Run) -> Iterator[str]:
    """Flags that would leave the baseline's quality uncompared. No new release needs them."""
    if result.settings["seed"] != run.settings.seed:
        yield f"the seed was {result.settings['seed']}, and is now {run.settings.seed}"
    if result.prompts["language"] != run.prompts["language"]:
        yield f"the language was {result.prompts['language']}, and is now {run.prompts['language']}"
    then, now = (each.prompts.get("exams", {}) for each in (result, run))
    before, after = case_groups(result.prompts), case_groups(run.prompts)
    dropped = [name for name in result.settings["checks"] if name not in run.settings.checks]
    # The last case of a kind may be removed like any other.
    dropped += [name for name in then if name not in now and name not in before]
    yield from (f"the baseline checked {name}, and this gate does not" for name in dropped)
    for name in (name for name in then if "questions" in then[name] and name in now):
        if (fewer := now[name]["questions"]) < (count := then[name]["questions"]):
            yield f"it asked {counted(count, 'question')} of {name}, and --samples now leaves only {fewer}"
    (asked_then, left_then), (asked, left) = _counts(before), _counts(after)
    if before and not after:
        yield "the baseline checked cases, and this gate does not"
    elif asked < asked_then and left > left_then:
        yield f"it asked {counted(asked_then, 'case')}, and --case or --max-cases now leaves only {asked}"


def _passing_in_common(result: Result, run: Run) -> list[int]:
    passing = (row.context for row in result.lengths if row.status == "pass")
    return [length for length in passing if length in run.settings.lengths]


def require_alike(result: Result, run: Run, allowed: Collection[str]) -> None:
    if result.engine != run.plan.engine:
        then, now = (ENGINES[str(name)].label for name in (result.engine, run.plan.engine))
        _refuse(result, [f"it measured {then}, and this one measures {now}"], "Make a new baseline.")
    if (then := _frames(result.prompts)) != (now := _frames(run.prompts)):
        remedy = "Give its --image, or make a new baseline."
        _refuse(result, [f"its frames were {then}, and are now {now}"], remedy)
    if model_hashes(result.model) != model_hashes(run.model) and "model" not in allowed:
        then, now = result.model["name"], run.model["name"]
        change = f"the model was {then}, and is now {'another file of that name' if now == then else now}"
        _refuse(result, [change], "If that is meant, add --allow-change model.")
    changes = list(dict.fromkeys([*_other_load(result, run), *_left_unchecked(result, run)]))
    _refuse(result, changes, _AS_BEFORE)
    if not _passing_in_common(result, run):
        _refuse(result, ["they have no length in common"], "Add one of the baseline's with --lengths.")


def _require_its_shortest_length(result: Result, run: Run, then: Inputs, now: Inputs) -> None:
    """The needles are laid out from the shortest length, so a shorter one changes every timed prompt."""
    before, shortest = result.settings["lengths"][0], run.settings.lengths[0]
    reasons = (why_not_compared(name, then, now, at) for name in then.measured for at in now.timed_prompts)
    if shortest < before and OTHER_PROMPTS in reasons:
        change = f"its shortest length was {before}, and is now {shortest}, which changes the timed prompts"
        _refuse(result, [change], f"Give no length under {before}, or make a new baseline.")


def _require_its_cases(result: Result, run: Run, then: Inputs, now: Inputs) -> None:
    """A case that a new flag leaves out would pass for one that was removed from the file."""
    left_then, left = (_counts(case_groups(each.prompts))[1] for each in (result, run))
    if left and not left_then and (gone := match_cases(then, now)[1]):
        questions = first_few([f'"{case.question}"' for case in gone])
        change = (
            f"it asked every case; --case or --max-cases now chooses among them, and leaves out {questions}"
        )
        _refuse(result, [change], _AS_BEFORE)


def held_against(result: Result, run: Run, workload: Workload) -> Plan:
    """The run's plan, with what it has in common with the baseline, and what has changed."""
    common, then = _passing_in_common(result, run), inputs_of(result)
    timed = {length: workload.timed_prompt(Target(length)).prompt.sha256 for length in common}
    now = make_inputs(run.model, run.settings.model_dump(mode="json"), run.prompts, timed)
    _require_its_shortest_length(result, run, then, now)
    _require_its_cases(result, run, then, now)
    uncompared = {
        length: tuple(name for name in then.measured if why_not_compared(name, then, now, length))
        for length in run.settings.lengths
    }
    cases = {
        group: {length: earlier_answers(group, then, now, length) for length in common}
        for group in sorted(now.case_groups)
    }
    changes = [change.sentence for change in input_changes(then, now)]
    changes += [
        f"{sentence} Only the limits apply until you export a new baseline."
        for sentence in not_compared(then, now, common)
    ]
    baseline = replace(summarize(result), uncompared=uncompared, cases=cases, changes=tuple(changes))
    return replace(run.plan, baseline=baseline)


def require_same_kind_of_board(result: Result, identity: Json, allowed: Collection[str]) -> None:
    """Another unit of the same kind will do."""
    then, now = (
        {name: each[name] for name in ("model", "machine")} for each in (result.board["identity"], identity)
    )
    if "board" not in allowed:
        _refuse(
            result, list(differences(then, now, "the board's")), "If that is meant, add --allow-change board."
        )
