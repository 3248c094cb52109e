"""The order of the runs. It is the store's own, since a host's clock can be set back."""

import sqlite3
from datetime import UTC, datetime

from edgectx.core.run import Run


def put_last(connection: sqlite3.Connection, run: Run) -> None:
    """Makes a run that this host is measuring the newest, also when it was begun earlier and resumed."""
    connection.execute(
        "INSERT OR REPLACE INTO places SELECT ?, coalesce(max(place), 0) + 1, 0 FROM places", (run.run_id,)
    )


def put_by_date(connection: sqlite3.Connection, run: Run) -> None:
    """Puts an imported run before the first one with a later date.

    Dates are no evidence where they run backwards, or where the imported one is still to come. The run then
    stays behind the last that was measured here, which an earlier pass could otherwise displace as `latest`.
    """
    rows = connection.execute(
        "SELECT place, started_at, imported FROM places JOIN runs USING (run_id) ORDER BY place"
    ).fetchall()
    place = next((at for at, started_at, _ in rows if started_at > run.started_at), None)
    own = [(at, started_at) for at, started_at, imported in rows if not imported]
    if place is None and own:
        set_back = own[-1][1] < max(started_at for _, started_at in own)
        to_come = run.started_at > datetime.now(UTC).isoformat(timespec="seconds")
        place = own[-1][0] if set_back or to_come else None
    if place is None:
        place = rows[-1][0] + 1 if rows else 1
    connection.execute("UPDATE places SET place = place + 1 WHERE place >= ?", (place,))
    connection.execute("INSERT INTO places VALUES (?, ?, 1)", (run.run_id, place))
