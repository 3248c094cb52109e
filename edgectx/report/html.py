"""What the HTML pages share. Each is one file with no script in it, and fetches nothing."""

from typing import Any

import jinja2

from edgectx.util.cells import printable
from edgectx.util.units import counted
from edgectx.util.version import __version__


def render_page(template: str, functions: dict[str, Any] | None = None, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("edgectx.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    # Macros see only the globals.
    environment.globals.update(functions or {})
    return environment.get_template(template).render(version=__version__, counted=counted, **values)


def result_early(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """On a phone the last columns are out of sight."""
    return [dict.fromkeys([next(iter(row)), "result"], "") | row for row in rows]
