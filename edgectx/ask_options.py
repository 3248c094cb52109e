"""The flags of `edgectx ask`."""

from dataclasses import dataclass

from edgectx.case_options import CaseFields
from edgectx.flag import FilePath, flag
from edgectx.options import Options


@dataclass(frozen=True, kw_only=True)
class AskOptions(Options, CaseFields):
    """A run's options, and what a right answer looks like."""

    model: FilePath = flag("What to measure", "MODEL", "Leave it out to see only what is retrieved.", "")
    lengths: str | None = flag("What to measure", "LIST", "The context to ask it in. Default: 2k.")
