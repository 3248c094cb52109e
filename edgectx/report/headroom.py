"""How far one length's figures are from their limits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from edgectx.checks.loaded import CHECKS, with_scores
from edgectx.core.results import LengthResult, Result
from edgectx.metrics.metric import Metric
from edgectx.metrics.registry import METRICS
from edgectx.report.rows import figures_of, is_bound
from edgectx.report.words import in_words


@dataclass(frozen=True)
class Headroom:
    figure: str
    measured: str
    limit: str
    # What is left, or by how much the limit is passed.
    left: str
    # "pass", "marginal", "fail", or "unknown" where the figure does not show that it is within the limit.
    state: str
    # The figure over its limit.
    share: float | None


def deciding_row(result: Result) -> LengthResult | None:
    """Of a gate, the length that failed it, or else the longest. Of a run, the verdict's own length."""
    verdict = result.verdict
    first = (verdict.fails_at, verdict.max_context)
    length = next(filter(None, first if verdict.required else reversed(first)), None)
    rows = [row for row in result.lengths if row.context == length]
    return max(rows, key=lambda row: (bool(row.failed), row.ttft_s or 0), default=None)


def _threshold(metric: Metric, result: Result, row: LengthResult) -> float | None:
    """The line that a check holds its figure against. --max-kl is for `reference_kl`, and so on."""
    # Such as the TTFT with every slot busy, which has TTFT's tolerance and is held to its limit.
    for other in METRICS if metric.tolerance and not metric.limit else ():
        if other.tolerance is metric.tolerance:
            return result.verdict.limits.get(other.name)
    own = row.exams.get(metric.name) or row.get(metric.name)
    if isinstance(own, dict) and "line" in own:
        return float(own["line"]) if own["line"] else None
    for check in (each for each in CHECKS if metric in each.metrics):
        for setting in check.limits:
            if setting.table == "thresholds" and metric.field.endswith(setting.name.partition("_")[2]):
                line = result.settings["thresholds"].get(setting.key, setting.default) or 0
                return float(line * (row.controls.get(check.name, 0) if setting.metavar == "RATIO" else 1))
    return None


def _held(
    metric: Metric, result: Result, row: LengthResult
) -> tuple[str, float | None, float | None, Callable[[float], str]]:
    """The figure's name, its value, its limit, and how both are written."""
    if against := metric.ratio_limit:
        limit = result.settings["thresholds"].get(against.key, against.default)
        ratio = metric.ratio(row)
        return f"{metric.label} against its control", ratio, ratio and limit, "{:.2f}x".format
    value = row.get(metric.field)
    limit = result.verdict.limits.get(metric.name)
    if limit is None and value is not None:
        limit = _threshold(metric, result, row)
    return in_words(metric.field), value, limit, metric.unit.words


def _headroom(metric: Metric, result: Result, row: LengthResult) -> Headroom | None:
    name, value, limit, words = _held(metric, result, row)
    if not limit:
        return None
    failed, upper = metric.name in row.failed, metric.more_is_worse
    line = f"{'at most' if upper else 'at least'} {words(limit)}"
    if value is None:
        seen, left = ("stopped", "beyond the limit") if failed else ("not measured", "unknown")
        return Headroom(name, seen, line, left, "fail" if failed else "unknown", None)
    beyond, bound = metric.is_beyond(value, limit), is_bound(metric, row)
    seen = f"{'at least' if upper else 'at most'} {words(value)}" if bound else words(value)
    if bound and not beyond:
        return Headroom(name, seen, line, "unknown", "unknown", None)
    gap = abs(limit - value)
    left = (
        f"{words(gap)} {'over' if upper else 'short'}"
        if beyond
        else f"{words(gap)} spare ({int(100 * gap / limit + 1e-9)}%)"
    )
    if failed and not beyond:
        # Such as one language under the floor, or a timing in a soak.
        return Headroom(name, seen, line, f"fails: {row.reasons[metric.name]}", "fail", None)
    state = "fail" if beyond else "marginal" if metric.name in row.marginal else "pass"
    return Headroom(name, seen, line, left, state, value / limit)


def _regressions(result: Result, row: LengthResult) -> Iterator[Headroom]:
    for each in result.verdict.regressions:
        if each["context"] == row.context and None not in (each["baseline"], each["now"]):
            metric = next(one for one in with_scores([each["name"]]) if one.name == each["name"])
            then, now = (metric.unit.words(each[side]) for side in ("baseline", "now"))
            name = f"{in_words(metric.field)} against the baseline"
            yield Headroom(name, now, f"the baseline had {then}", "regressed", "fail", None)


def headroom(result: Result, row: LengthResult) -> list[Headroom]:
    limited = filter(None, (_headroom(metric, result, row) for metric in figures_of(result)))
    return [*limited, *_regressions(result, row)]


def headroom_rows(result: Result) -> list[dict[str, str]]:
    if (row := deciding_row(result)) is None:
        return []
    return [
        {f"at {row.prompt or row.context}": each.figure, "measured": each.measured}
        | {"limit": each.limit, "headroom": each.left}
        for each in headroom(result, row)
    ]
