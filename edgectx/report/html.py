"""What the HTML pages share. Each is one file with no script in it, and fetches nothing."""

from collections.abc import Collection, Sequence
from typing import Any

import jinja2

from edgectx.util.cells import printable
from edgectx.util.units import counted
from edgectx.util.version import __version__

# What the narrowest phone has room for, with two for each cell's padding.
_PHONE_CHARACTERS = 42


def _fits_a_phone(rows: Sequence[dict[str, str]], prose: Collection[str]) -> bool:
    """Headings and prose can be wrapped at spaces. A table that does not fit is shown as a card a row."""

    def width(name: str) -> int:
        cells = [row.get(name, "") for row in rows]
        unbroken = [word[:16] for text in cells for word in text.split()] if name in prose else cells
        return max(map(len, [*name.split(), *unbroken]), default=0)

    return sum(width(name) + 2 for name in rows[0]) <= _PHONE_CHARACTERS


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
    environment.globals.update(functions or {}, fits_a_phone=_fits_a_phone)
    return environment.get_template(template).render(version=__version__, counted=counted, **values)
