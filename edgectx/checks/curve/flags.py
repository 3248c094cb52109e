"""The flags of the perplexity curve."""

from dataclasses import dataclass

from edgectx.util.flag import FilePath, flag


@dataclass(frozen=True, kw_only=True)
class CurveFlags:
    MODULE = "edgectx.checks.curve.check"

    curve_text: FilePath | None = flag("Tasks", "PATH", "The curve's book or code base. Default: --corpus.")
    passages: int | None = flag("Tasks", "N", "How many the curve reads, spread over that text. Default: 1.")
