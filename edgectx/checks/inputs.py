"""What a check has at hand when it builds its prompts."""

from dataclasses import dataclass, field
from typing import Any

from edgectx.checks.check import Prober
from edgectx.core.plan import Plan
from edgectx.core.settings import Settings
from edgectx.model.facts import Model
from edgectx.prompting.corpus import Corpus
from edgectx.prompting.template import ChatTemplate
from edgectx.prompting.workload import Workload
from edgectx.util.progress import Progress


@dataclass(frozen=True)
class RunInputs:
    # The user's flags. They are an instance of every check's flags class.
    options: Any
    settings: Settings
    plan: Plan
    model: Model
    template: ChatTemplate
    # False if the tokens come from another file or from the server, and may not be the model's.
    own_tokenizer: bool
    # None where the prompts are the user's own files.
    corpus: Corpus | None
    workload: Workload
    progress: Progress
    # What stands in a text for each of the plan's frames.
    frame_tags: tuple[str, ...] = ()
    in_a_series: bool = False
    # Whether the engine runs on this machine: as the board `local`, or at a loopback address too.
    is_the_host: bool = False
    shares_machine: bool = False
    # By name, the probers of the checks that come earlier in the registry.
    earlier: dict[str, Prober] = field(default_factory=dict)
