"""The four layers as tables of words, a column for each length. No figure spans two layers."""

from collections.abc import Collection, Mapping

from edgectx.checks.questions.task import ANSWERABLE, REFUSAL
from edgectx.checks.rag.grading.layers import Layers, Mean, Means
from edgectx.core.blocks import Table

METRIC = "metric"
_NAMES = {
    "recall": "Recall@{k}",
    "mrr": "MRR",
    "ndcg": "NDCG@{k}",
    "terms": "keywords in evidence",
    "duration_s": "seconds",
    "fallback": "fallback used",
    "cites": "cites anything",
    "validity": "citations valid",
    "gses": "GSES",
    "grounded": "grounded rate",
}
# Shown as a count, in which a case that failed to be scored stays.
_PASSES = ("answerable_pass", "refusal_pass", "sensitive_refusal_pass", "pass_without_documents")


def _cell(name: str, metric: Mean | None) -> str:
    if metric is None or not (metric.scored or metric.others.get("failed")):
        return "-"
    failed = metric.others.get("failed", 0)
    unscored = f", {failed} unscored" if failed else ""
    if name in _PASSES:
        return f"{round((metric.value or 0) * metric.scored)}/{metric.scored + failed}{unscored}"
    value = "-" if metric.value is None else f"{metric.value:.2f}"
    of = metric.scored + sum(metric.others.values())
    return f"{value} ({metric.scored}{f' of {of}' if of > metric.scored else ''}{unscored})"


def _why_no_case(name: str, unasked: Collection[str]) -> str:
    kind = REFUSAL if name == "refusal_pass" else ANSWERABLE
    return "its cases were not asked" if kind in unasked else "no case is of that kind"


def _table(
    title: str, meaning: str, columns: Mapping[str, Means], k: int, unasked: Collection[str] = ()
) -> Table:
    rows, absent = [], dict[str, list[str]]()
    for name in dict.fromkeys(name for metrics in columns.values() for name in metrics):
        label = _NAMES.get(name, name.replace("_", " ")).format(k=k)
        of_each = [metrics[name] for metrics in columns.values() if name in metrics]
        reasons = {status: why for metric in of_each for status, why in metric.reasons.items()}
        # A metric that nothing could have given is named for that, and not for a board's failure.
        if any(metric.scored for metric in of_each) or set(reasons) == {"failed"}:
            rows.append({METRIC: label} | {at: _cell(name, each.get(name)) for at, each in columns.items()})
        else:
            known = (why for status, why in reasons.items() if status != "failed")
            why = next(known, _why_no_case(name, unasked))
            absent.setdefault(why, []).append(label)
    notes = [f"Not computed, as {why}: {', '.join(labels)}." for why, labels in absent.items()]
    # Why other cases went unscored is told with the diagnoses.
    alone = (
        metrics["pass_without_documents"]
        for metrics in columns.values()
        if "pass_without_documents" in metrics
    )
    if why_not := next((metric.reasons["failed"] for metric in alone if metric.reasons), None):
        notes.append(f"Unscored without documents: {why_not}.")
    return Table(rows, (METRIC,), title=title, meaning=meaning, notes=notes)


def layer_tables(by_length: Mapping[str, Layers], k: int, unasked: Collection[str] = ()) -> list[Table]:
    """What precedes packing is the same at every length, and is taken from the one that was asked most.

    `unasked` names the kinds of cases of which some were never asked.
    """

    def asked(layers: Layers) -> int:
        return (metric := layers.orchestration["success"]).scored + sum(metric.others.values())

    fullest = max(by_length.values(), key=asked)
    lists = {name.replace("_", " "): each for name, each in fullest.retrieval.items() if name != "context"}
    lists |= {f"context {at}": layers.retrieval["context"] for at, layers in by_length.items() if at}
    routes = {f"route {name}": metrics for name, metrics in fullest.routes.items() if name != "(none)"}
    return [
        _table(
            "Retrieval", "Whether the right material came back, not whether it was used.", lists, k, unasked
        ),
        _table(
            "Orchestration",
            "Whether the pipeline finished within its budget, not whether it was right.",
            {"all": fullest.orchestration} | routes,
            k,
        ),
        _table(
            "Citation structure",
            "Whether citations point to passages that exist, not whether those back the claim.",
            {at: layers.citations for at, layers in by_length.items()},
            k,
        ),
        _table(
            "Support and refusal",
            "Whether answers are right and grounded, and stop where the evidence does. Refusing more can "
            "lift the grounded rate, so read it with the coverage.",
            {at: layers.support for at, layers in by_length.items()},
            k,
            unasked,
        ),
    ]
