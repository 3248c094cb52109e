"""Checks the values that a user gives for settings, by their declarations."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, create_model

from edgectx.core.setting import Setting
from edgectx.util.schema import Checked, or_none


def _field(setting: Setting) -> tuple[Any, Any]:
    kind: Any = int if setting.metavar == "SIZE" else float
    if setting.default is None:
        kind = Annotated[kind | None, or_none(setting.parse)] if setting.parse else kind | None
    elif setting.parse:
        kind = Annotated[kind, BeforeValidator(setting.parse)]
    bounds: dict[str, Any] = {name: getattr(setting, name) for name in ("ge", "gt", "le", "lt")}
    return kind, Field(default=setting.default, **bounds)


def table_model(settings: Iterable[Setting]) -> type[Checked]:
    fields: dict[str, Any] = {setting.key: _field(setting) for setting in settings}
    return create_model("Table", __base__=Checked, **fields)
