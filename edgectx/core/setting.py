"""A limit, a threshold or a tolerance, declared once: its flag, its default, its bounds and its place."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, fields
from typing import TYPE_CHECKING, Any, Literal

from edgectx.util.flag import Scope, flag
from edgectx.util.units import MIB, parse_energy, parse_rate, parse_size, parse_time

if TYPE_CHECKING:
    from edgectx.core.settings import Settings

TableName = Literal["limits", "thresholds", "tolerances"]
_PARSERS: dict[str, Callable[[Any], float]] = {
    "TIME": parse_time,
    "SIZE": parse_size,
    "RATE": parse_rate,
    "ENERGY": parse_energy,
}


@dataclass(frozen=True)
class Setting:
    # The field of `Settings` that stores it. Limits can also be set in a profile; tolerances only in a gate.
    table: TableName
    # The flag, with underscores.
    name: str
    # TIME, SIZE, RATE and ENERGY take a unit. Anything else is a plain number.
    metavar: str
    help: str
    _: KW_ONLY
    default: float | None = None
    # Its panel in `--help`, if not that of its table.
    group: str | None = None
    ge: float | None = None
    gt: float | None = None
    le: float | None = None
    lt: float | None = None

    @property
    def key(self) -> str:
        """Its name in its table. The limit of --max-ttft is stored as `ttft`."""
        return self.name.partition("_")[2] if self.table == "limits" else self.name

    @property
    def parse(self) -> Callable[[Any], float] | None:
        return _PARSERS.get(self.metavar)

    def flag(self) -> Any:
        """The field of an options class."""
        text = self.help
        if self.default is not None:
            default = f"{self.default / MIB:g}MiB" if self.metavar == "SIZE" else f"{self.default:g}"
            text += f" Default: {default}."
        group = self.group or {"limits": "Limits", "thresholds": "Quality", "tolerances": "Gate"}[self.table]
        scope = Scope.GATE if self.table == "tolerances" else Scope.LIMIT
        return flag(group, self.metavar, text, scope=scope, setting=self)

    def of(self, settings: "Settings") -> Any:
        """Its value in a run. A run that was stored before the setting existed has the default."""
        return getattr(settings, self.table).get(self.key, self.default)


def settings_of(*options_classes: Any) -> list[Setting]:
    declared = (each.metadata.get("setting") for options in options_classes for each in fields(options))
    return [setting for setting in declared if setting]
