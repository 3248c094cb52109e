"""A run reduced to what a trend needs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from edgectx.checks.loaded import CHECKS, DEFAULT_CHECKS, words_of
from edgectx.checks.registry import CheckFlags
from edgectx.core.figures import Figures
from edgectx.core.results import Result, Status
from edgectx.core.run import model_hashes
from edgectx.core.sample_data import Json
from edgectx.core.setting import settings_of
from edgectx.core.settings import Runtime, Settings
from edgectx.engines.registry import DEFAULT_ENGINE
from edgectx.metrics.registry import METRICS, MetricFlags
from edgectx.search.inputs import Inputs, inputs_of
from edgectx.util.hashing import short_hash

_USUAL_RUNTIME, _USUAL = Runtime().model_dump(mode="json"), Settings().model_dump(mode="json")
_MOVE_THE_FIGURES = ("seed", "language", "heat_soak", "answer_tokens", "turn_tokens", "soak", "slots")


_NO_PART_IN_A_TREND = {check.name for check in CHECKS if not check.moves_other_figures}


def _checks(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in _NO_PART_IN_A_TREND)


def _unusual_thresholds(settings: Json) -> Json:
    """Without the defaults, so that a new release's new threshold is no change of the limits."""
    defaults = {setting.key: setting.default for setting in settings_of(MetricFlags, CheckFlags)}
    return {name: value for name, value in settings["thresholds"].items() if value != defaults.get(name)}


def _setup(result: Result) -> str:
    settings = result.settings
    unusual = {
        name: value for name, value in settings["runtime"].items() if value != _USUAL_RUNTIME.get(name)
    }
    unusual |= {name: settings[name] for name in _MOVE_THE_FIGURES if settings[name] != _USUAL[name]}
    unusual |= (
        {"checks": ",".join(checks) or "none"}
        if (checks := _checks(words_of(result))) != _checks(DEFAULT_CHECKS)
        else {}
    )
    unusual |= {"engine": result.engine} if result.engine != DEFAULT_ENGINE else {}
    unusual |= {"prompts": ",".join(result.prompts["files"])} if "files" in result.prompts else {}
    sizes = [frame.split()[0] for frame in result.prompts.get("frames", ())]
    unusual |= {"images": ",".join(sizes)} if sizes else {}
    return " ".join(
        f"{name}={json.dumps(value, ensure_ascii=False)}".replace('"', "") for name, value in unusual.items()
    )


@dataclass(frozen=True, kw_only=True)
class TrendPoint:
    run_id: str
    started_at: str
    status: Status
    board: str
    address: str
    model: str
    # The settings that are not the defaults, and would move the figures.
    setup: str
    firmware: str | None
    # Hashes of what else may explain a step.
    versions: dict[str, str]
    max_context: int | None
    at_least: bool
    fails_at: int | None
    limited_by: list[str]
    lengths: dict[int, Figures]
    rescored: bool = False
    # None in a bench's record from before the checks were a part of the set-up.
    checks: tuple[str, ...] | None = None
    # What disturbed the timing that failed at `fails_at`. A prompt that was stopped is not among `lengths`.
    disturbance: str | None = None
    # None in a point that an earlier release stored.
    inputs: Inputs | None = None

    @property
    def series(self) -> tuple[str, str, str, str]:
        """Runs that share this can be set in one line."""
        return self.board, self.address, self.model, self.setup

    def disturbance_at(self, length: int | None) -> str | None:
        """What disturbed the timing at this length, or else the one that bound the context."""
        figures = self.lengths.get(length or 0)
        return (figures.disturbance if figures else None) or self.disturbance

    @property
    def context(self) -> str:
        if self.status is not Status.COMPLETED:
            return str(self.status)
        if self.max_context is None:
            return f"under {self.fails_at}" if self.fails_at else "unknown"
        return f"{'at least ' if self.at_least else ''}{self.max_context}"

    @classmethod
    def of(cls, result: Result) -> "TrendPoint":
        assert result.run_id is not None
        assert result.started_at
        settings, verdict = result.settings, result.verdict
        exams = result.prompts.get("exams", {})
        versions: dict[str, object] = {
            "model": model_hashes(result.model),
            "runtime": [result.runtime, result.effective.get("version"), result.board["hooks_sha256"]],
            "prompts": [result.prompts.get("corpus_sha256") or result.prompts["sha256"], settings["system"]],
            "limits": [
                # As in the settings: a size that has come from a bench's worker is a float in the verdict.
                {name: settings["limits"].get(name, value) for name, value in verdict.limits.items()},
                _unusual_thresholds(settings),
                _checks(settings["checks"]),
                settings["allow_swap"],
            ],
        }
        versions |= (
            {"questions": asked} if (asked := {name: exams[name] for name in _checks(list(exams))}) else {}
        )
        versions |= {"power mode": result.power_mode} if result.power_mode else {}
        too_slow = (
            row
            for row in result.lengths
            if row.context == verdict.fails_at and any(m.timed and m.name in row.failed for m in METRICS)
        )
        return cls(
            run_id=result.run_id,
            started_at=result.started_at,
            status=result.status,
            board=result.board["name"],
            address=result.board["address"],
            model=result.model["name"],
            setup=_setup(result),
            firmware=result.board.get("firmware"),
            versions={name: short_hash(value) for name, value in versions.items()},
            max_context=verdict.max_context,
            at_least=verdict.at_least,
            fails_at=verdict.fails_at,
            limited_by=verdict.limited_by,
            lengths={row.context: row.figures for row in result.lengths if row.ttft_s is not None},
            rescored=result.rescored_from is not None,
            checks=_checks(words_of(result)),
            disturbance=next(filter(None, (row.disturbance for row in too_slow)), None),
            inputs=inputs_of(result),
        )
