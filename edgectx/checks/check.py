"""A check of quality: what it asks of the engine, how it judges the answers, and what it adds to a report.

Everything but `prepare` is a pure function of the samples, so a stored run can be judged again with no model
and no board.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from edgectx.core.blocks import Chart, Section
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.plan import Plan
from edgectx.core.requests import Control, Probe, Request
from edgectx.core.results import LengthResult, Result
from edgectx.core.sample_data import Json
from edgectx.core.samples import Sample, Target, Unmeasured
from edgectx.core.setting import Setting
from edgectx.metrics.metric import Metric
from edgectx.metrics.score import Score

if TYPE_CHECKING:
    from edgectx.checks.inputs import RunInputs
    from edgectx.core.settings import Settings

# The keys of `Prober.describe` that may differ from a baseline's when the model or the system prompt does.
MODEL_DEPENDENT = ("first_sha256", "control_length")


class Stage(Enum):
    """When a check's probes run."""

    # After each length's timed prompt, while that is still in the cache.
    TIMED = auto()
    # After all the timed prompts, once for every length together. No budget applies.
    ONCE = auto()
    # Then at each length that still passes, in a process of that length.
    EACH_LENGTH = auto()
    # At the length that has passed everything else. If it fails there, at the next shorter one asked for.
    LAST = auto()


class Prober:
    """One check's prompts in one run."""

    def request(self, probe: Probe) -> Request | Unmeasured:
        raise NotImplementedError

    def controls(self, probe: Probe) -> Sequence[Control]:
        """What must have been run before this probe's length is."""
        return ()

    def expect(self, probe: Probe, index: SampleIndex) -> None:
        """Called before the board begins on this probe's length, for work that the host can do meanwhile."""

    def step_aside(self) -> None:
        """Called before each step on the board. Frees any other machine that it has been using."""

    def close(self) -> None:
        """Ends all its work."""

    def amend(self, plan: Plan) -> Plan:
        """Adds to the stored plan what judging will need."""
        return plan

    def describe(self) -> dict[str, Json]:
        """By name, what decides its prompts and scores. Figures that differ in it are not compared."""
        return {}


class Check:
    # In --checks, and in `failed`.
    name: str
    stage = Stage.TIMED
    # Whether --checks names it, and whether it is made when that flag is left out.
    selectable = True
    default = False
    # How a user asks for it, for a message, if not by its name in --checks.
    switch: str | None = None
    # The kinds of its samples. The first is the one that a length needs.
    kinds: tuple[Kind[Any], ...] = ()
    # Its figures, which gives them a column, a trend and a tolerance.
    metrics: tuple[Metric, ...] = ()
    # A user who sets one of these wants the check made, and gets an error if it can't be.
    limits: tuple[Setting, ...] = ()
    # True if a failure on a shared pass holds for a cold one too.
    from_a_shared_pass = False
    # The failures that a load alone can show, after which a prompt would be wasted.
    fails_at_load: tuple[str, ...] = ()
    # Whether the model's answer tells more of its failure than the score does.
    shows_answer = False
    # What it enters in a row beside its metrics. Each is null, with a reason, where it is not measured.
    fields: tuple[str, ...] = ()
    # Of a check whose figures stand under its own name in a row: the names under which it fails that.
    fails_as: tuple[str, ...] = ()
    # False if it leaves the prompts and the other figures as they are, so that a trend goes on across it.
    moves_other_figures = True
    # True if the host can be why it is unmeasured. Where the baseline has it, that is then an error.
    needs_the_host = False
    # Of a follow-up: True if it can be made beside --prompt.
    goes_with_own_prompts = False
    # Of a follow-up: True if a length that passes answers for the shorter ones.
    longest_first = False

    # Before the run.

    def words(self) -> Sequence[str]:
        """What --checks may say for it."""
        return (self.name,) if self.selectable else ()

    def claim(self, word: str) -> str | None:
        """The word as it is stored, if it is one of this check's."""
        return word if word in self.words() else None

    def is_default(self, options: Any, limits: Json) -> bool:
        """Whether it is made when --checks is left out. `limits` has those of the profile too."""
        return self.default

    def is_asked(self, options: Any, settings: "Settings") -> bool:
        return self.name in (*settings.checks, *settings.tasks)

    def relies_on(self, options: Any) -> Sequence[str]:
        """The checks that these flags need, which are then made though --checks leaves them out."""
        return ()

    def check_options(self, options: Any, settings: "Settings") -> None:
        """Raises InputError for wrong flags, before any model is fetched."""

    def prepare(self, inputs: "RunInputs") -> Prober | Unmeasured | None:
        """Not called for a check that --checks left out. `Unmeasured` if it can't be made at any length."""
        return None

    # The search and the verdict.

    def is_on(self, settings: "Settings", plan: Plan) -> bool:
        return not self.selectable or self.name in (*settings.checks, *settings.tasks)

    def score_names(self, plan: Plan) -> Sequence[str]:
        return [metric.name for metric in self.metrics if isinstance(metric, Score)]

    def pending(self, index: SampleIndex, target: Target) -> Sequence[Probe]:
        """What it still needs before this length can pass."""
        return [Probe(kind, target) for kind in self.kinds[:1] if not index.finished(target, kind)]

    def pending_controls(self, index: SampleIndex) -> Sequence[Probe]:
        """Of a follow-up: what is to be asked before the first timed prompt, which it may spare."""
        return ()

    def planned(self, probe: Probe) -> bool:
        """Of a kind that several checks share: True if this probe is one of its own."""
        return True

    def judge(self, index: SampleIndex, row: LengthResult) -> None:
        """Enters its figures in the row, and fails the row or says why it is unmeasured."""
        raise NotImplementedError

    def is_complete(self, index: SampleIndex, row: LengthResult) -> bool:
        """False while the row can't pass for want of this check's samples."""
        return not self.pending(index, row.target)

    def says_nothing_at(self, index: SampleIndex, length: int) -> bool:
        """True for a length that the search came to by itself, and that is too short for the check."""
        return False

    def likely_to_pass(self, index: SampleIndex, failing: LengthResult) -> int | None:
        """Of a follow-up: a forecast of the longest length below a failing one. It only guides the search."""
        return None

    def needs_timed_prompt(self, index: SampleIndex) -> bool:
        """Of a follow-up: True if it costs less at a length whose timed prompt has been run."""
        return False

    def rules_out_every_length(self, index: SampleIndex) -> bool:
        """True once the model or the controls show that no length can pass."""
        return False

    def second_look(self, index: SampleIndex, row: LengthResult) -> Probe | None:
        """What a gate asks next about a marginal result, in a process of its own."""
        return None

    def extra_lengths(self, index: SampleIndex) -> Iterable[int]:
        """Lengths that need a row though the search never went there."""
        return ()

    def regressions(self, index: SampleIndex, row: LengthResult) -> Iterable[Json]:
        """From the baseline, other than those of its `metrics`."""
        return ()

    def baseline_changes(self, index: SampleIndex, row: LengthResult) -> Iterable[str]:
        """What has got worse since the baseline and is within the tolerance, a sentence each."""
        return ()

    def unchecked(self, index: SampleIndex, row: LengthResult) -> dict[str, str]:
        """What a verdict at this row can't vouch for, each with the reason."""
        return {}

    def remedy(self, row: LengthResult) -> str | None:
        """What to do about a row that this check left as an error."""
        return None

    def summarize(self, index: SampleIndex, rows: Sequence[LengthResult]) -> Json:
        """Fields for the result as a whole."""
        return {}

    def result_notes(self, index: SampleIndex, rows: Sequence[LengthResult]) -> Iterable[str]:
        """For the result's own `notes`, which its JSON holds too."""
        return ()

    # Reports.

    def implied_by(self, result: Result) -> bool:
        """True if it was switched on in this run by a flag other than --checks."""
        return False

    def remarks(self, row: LengthResult) -> Iterable[str]:
        """A few words for the brackets in the verdict's sentence."""
        return ()

    def shorten(self, result: Result, unchecked: dict[str, str]) -> dict[str, str]:
        """Sums up its part of `unchecked`, where that would fill the verdict's sentence."""
        return unchecked

    def notes(self, result: Result) -> Iterable[str]:
        return ()

    def sections(self, result: Result) -> Iterable[Section]:
        return ()

    def charts(self, result: Result) -> Iterable[Chart]:
        """Other than those of its `metrics`."""
        return ()

    def prompts_to_show(self, samples: Sequence[Sample]) -> Iterator[tuple[Sample, str]]:
        """The samples whose prompts a page shows, each with its purpose."""
        return ((s, s.kind.purpose) for s in samples if s.kind in self.kinds and s.kind.purpose)

    def flips(self, one: LengthResult, other: LengthResult) -> Iterable[tuple[str, Any, Any]]:
        """For `compare`: each question that is right in only one of two runs, with both answers."""
        return ()
