"""The `[limits]` table of a profile, made from the metrics' definitions."""

from typing import TYPE_CHECKING

from edgectx.core.tables import table_model
from edgectx.metrics.registry import LIMITS
from edgectx.util.schema import Checked

if TYPE_CHECKING:
    Limits = Checked
else:
    Limits = table_model(LIMITS)
