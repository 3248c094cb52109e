"""The flags of `edgectx ask`."""

from dataclasses import dataclass

from edgectx.checks.rag.flags import CaseFields
from edgectx.options import Options
from edgectx.util.flag import FilePath, flag


@dataclass(frozen=True, kw_only=True)
class AskOptions(Options, CaseFields):
    """A run's options, and what a right answer looks like."""

    model: FilePath = flag("What to measure", "MODEL", "Leave it out to see only what is retrieved.", "")
    lengths: str | None = flag("What to measure", "LIST", "The context to ask it in. Default: 2k.")
    # Here it is the case's field, and not the run's model to measure the loss against.
    reference: str | None = flag("The case", "TEXT", "A right answer.")
