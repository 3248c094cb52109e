"""The stored runs as series over time."""

from fnmatch import fnmatchcase

from edgectx.store.store import open_store
from edgectx.trends.history import Series, arrange
from edgectx.trends.points import Point


def _matches(name: str, pattern: str | None) -> bool:
    return pattern is None or name == pattern or fnmatchcase(name.lower(), pattern.lower())


def load_history(board: str | None, model: str | None, most: int | None) -> list[Series]:
    with open_store() as store:
        for run_id in store.ids_without_a_point():
            # Only an older store has any, and the search takes a while to import.
            from edgectx.run.records import find_record, result_of

            store.save_point(Point.of(result_of(find_record(run_id))))
        points = store.points()
    chosen = (
        point
        for point in points
        if (_matches(point.board, board) or point.address == board)
        and _matches(point.model, model and f"*{model}*")
    )
    return arrange(chosen, most)
