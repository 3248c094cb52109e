"""The stored runs as series over time."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from edgectx.search.trends import Series, arrange
from edgectx.store.store import open_store


def _matches(name: str, pattern: str | None) -> bool:
    return pattern is None or name == pattern or fnmatchcase(name.lower(), pattern.lower())


def load_history(
    board: str | None, model: str | None, most: int | None, on_damaged: Callable[[str], None] = lambda _: None
) -> list[Series]:
    """`on_damaged` is given the id of each run that is left out because it can't be read."""
    with open_store() as store:
        points = store.points()
        if lacking := [run_id for run_id, point in points.items() if not (point and point.inputs)]:
            # Only an older store has any, and the search takes a while to import.
            from edgectx.store.records import derive_again

            points |= {run_id: point for run_id, (_, point) in derive_again(store, lacking).items()}
    for run_id in lacking:
        if points[run_id] is None:
            on_damaged(run_id)
    chosen = (
        point
        for point in filter(None, points.values())
        if (_matches(point.board, board) or point.address == board)
        and _matches(point.model, model and f"*{model}*")
    )
    return arrange(chosen, most)
