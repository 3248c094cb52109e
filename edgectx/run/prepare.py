"""The model and the prompts, made ready on the host before any board time is spent."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from edgectx.board.board import Board
from edgectx.board.profile import LOCAL, is_loopback
from edgectx.checks.check import Check, Prober, Stage
from edgectx.checks.inputs import RunInputs
from edgectx.checks.loaded import CHECKS
from edgectx.core.image import FrameFacts
from edgectx.core.index import SampleIndex
from edgectx.core.kinds import Kind
from edgectx.core.plan import SEARCH_FLOOR, Capability, Plan
from edgectx.core.prompt import TimedPrompt
from edgectx.core.requests import Control, Probe, Request, Span
from edgectx.core.sample_data import Json
from edgectx.core.samples import Target, Unmeasured
from edgectx.core.settings import Runtime, Settings
from edgectx.engines.registry import engine_for
from edgectx.model.end_of_turn import unheeded_end_of_turn
from edgectx.model.facts import Model
from edgectx.model.memory import memory_forecast
from edgectx.model.pieces import load_tokenizer
from edgectx.model.rope import claimed_length, refuse_idle_scaling, stretch_warning
from edgectx.model.sandbox import end_sandbox
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer, Tokenizer
from edgectx.prompting.chat_prompts import ChatPrompts
from edgectx.prompting.corpus import load_corpus
from edgectx.prompting.files import Files
from edgectx.prompting.haystack import HaystackBuilder
from edgectx.prompting.template import ChatTemplate
from edgectx.prompting.token_prompts import TokenPrompts
from edgectx.prompting.workload import Workload
from edgectx.run.baseline import summarize
from edgectx.run.images import Sight, frame_facts
from edgectx.run.request import RunRequest
from edgectx.util.errors import ImagesDoNotFitError, InputError
from edgectx.util.progress import Progress
from edgectx.util.units import round_down_length, round_up_length


@dataclass(frozen=True)
class PreparedRun:
    model: Model
    template: ChatTemplate
    workload: Workload
    probers: dict[Check, Prober]
    plan: Plan
    _timed: dict[Target, TimedPrompt] = field(default_factory=dict)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for prober in self.probers.values():
            prober.close()

    def expect(self, probe: Probe, index: SampleIndex) -> None:
        self.probers[self.check_of(probe)].expect(probe, index)

    def check_of(self, probe: Probe) -> Check:
        return next(c for c in self.probers if probe.kind in c.kinds and c.planned(probe))

    def request(self, probe: Probe) -> Request | Unmeasured:
        return self.probers[self.check_of(probe)].request(probe)

    def controls(self, probe: Probe) -> Sequence[Control]:
        return self.probers[self.check_of(probe)].controls(probe)

    def timed_probes(self, target: Target) -> list[Probe]:
        return [Probe(check.kinds[0], target) for check in self.probers if check.stage is Stage.TIMED]

    def spans(self, target: Target) -> dict[Kind[Any], Span]:
        """What each check of a timed prompt evaluates."""
        requests = ((probe.kind, self.request(probe)) for probe in self.timed_probes(target))
        return {kind: each.span for kind, each in requests if not isinstance(each, Unmeasured) and each.span}

    def timed_prompt(self, target: Target) -> TimedPrompt:
        if target not in self._timed:
            first = min((start for start, _ in self.spans(target).values()), default=None)
            self._timed[target] = replace(self.workload.timed_prompt(target), first_rescored=first)
        return self._timed[target]

    def describe_prompts(self) -> Json:
        exams = {name: each for prober in self.probers.values() for name, each in prober.describe().items()}
        frames = [f"{frame.size} {frame.sha256[:12]}" for frame in self.plan.frames]
        return self.workload.describe() | {name: v for name, v in (("exams", exams), ("frames", frames)) if v}

    def forecast(self, length: int, runtime: Runtime) -> Json | None:
        files = (*self.model.files, *filter(None, [self.model.projector]))
        memory = memory_forecast(self.model.metadata, sum(file.size for file in files), length, runtime)
        if isinstance(memory, Unmeasured):
            return None
        return {"kv_bytes": memory.kv.total_bytes, "memory_bytes": memory.resident_bytes}

    def describe_model(self) -> Json:
        files = [
            {"name": file.path.name, "bytes": file.size, "sha256": file.sha256}
            for file in (*self.model.files, *filter(None, [self.model.projector]))
        ]
        return {"name": self.model.name, "architecture": self.model.architecture, "files": files}


def _beyond_the_claim(what: str, claimed: int) -> InputError:
    return InputError(
        f"{what} more than the {claimed} tokens that the model claims.", "Add --beyond-claimed."
    )


def _lengths_to_run(settings: Settings, claimed: int | None) -> list[int]:
    """The claimed length stands in for those above it."""
    if claimed is None or settings.beyond_claimed:
        return list(settings.lengths)
    if settings.require and settings.lengths[-1] > claimed:
        raise _beyond_the_claim(f"the gate must reach {settings.lengths[-1]}, which is", claimed)
    if not (longest := round_down_length(claimed)):
        raise _beyond_the_claim("the shortest length is", claimed)
    return sorted({min(length, longest) for length in settings.lengths})


def _floor(frames: Sequence[FrameFacts]) -> int:
    return round_up_length(SEARCH_FLOOR + sum(frame.tokens for frame in frames))


def _lengths_that_hold(frames: Sequence[FrameFacts], settings: Settings, *, named: bool) -> tuple[int, ...]:
    """A default length that the frames would all but fill is left out."""
    if not frames:
        return settings.lengths
    lengths = tuple(length for length in settings.lengths if length >= _floor(frames))
    needed = settings.lengths[0] if named else settings.require or settings.lengths[-1]
    if needed < _floor(frames):
        raise ImagesDoNotFitError(
            f"the images take {sum(frame.tokens for frame in frames)} tokens, which leaves too few of "
            f"{needed} for text.",
            f"Give lengths from {_floor(frames)} up, or fewer images, or --image-max-tokens.",
        )
    return lengths


def _require_files_to_fit_the_gate(targets: tuple[Target, ...], required: int, claimed: int | None) -> None:
    """A gate signs only for a length that a prompt has filled, and spends no time above it."""
    longest = targets[-1]
    if longest.length < required:
        raise InputError(
            f"the longest --prompt, {longest.case}, fills {longest.length} of {required} tokens.",
            "Add a longer one, or give the text as --corpus.",
        )
    if claimed and longest.length > claimed:
        raise _beyond_the_claim(f"with its answer, {longest.case} needs {longest.length} tokens,", claimed)
    if any(required <= target.length < longest.length for target in targets):
        raise InputError(
            f"{longest.case} is more than the gate needs: a shorter --prompt fills {required} tokens.",
            f"Leave it out, or say --require {longest.length}.",
        )


def _tokenizer(request: RunRequest, model: Model, board: Board | None, progress: Progress) -> Tokenizer:
    if request.tokenizer:
        return load_tokenizer(request.tokenizer, progress)
    if model.is_gguf:
        return GgufTokenizer(model.files[0].path)
    assert board
    return engine_for(board.profile).own_tokenizer(board)


def _own_prompts(request: RunRequest, claimed: int | None, template: ChatTemplate, frames: str) -> Files:
    settings = request.settings
    files = Files(request.prompts, claimed, template, settings, frames)
    shortest, claimed = files.targets[0], None if settings.beyond_claimed else claimed
    if claimed and shortest.length > claimed:
        raise _beyond_the_claim(f"with its answer, {shortest.case} needs {shortest.length} tokens,", claimed)
    if settings.require:
        _require_files_to_fit_the_gate(files.targets, settings.require, claimed)
    return files


def _open_checks(inputs: RunInputs) -> tuple[dict[Check, Prober], Plan]:
    probers, plan = {}, inputs.plan
    for check in (c for c in CHECKS if not c.selectable or c.is_asked(inputs.options, inputs.settings)):
        if isinstance(prober := check.prepare(inputs), Unmeasured):
            plan = replace(plan, impossible=plan.impossible | {check.name: prober.reason})
        elif prober:
            probers[check] = inputs.earlier[check.name] = prober
            plan = prober.amend(plan)
    return probers, plan


def prepare_run(
    request: RunRequest, progress: Progress, board: Board | None = None, *, for_another_machine: bool = False
) -> PreparedRun:
    """`board` is touched only where its engine has the one tokenizer to be had."""
    settings, profile = request.settings, request.board.profile
    engine = engine_for(profile)
    corpus = None if request.prompts else load_corpus(request.corpus, settings.language)
    model = engine.load_model(profile, request.model, request.quant, progress)
    refuse_idle_scaling(model, settings.runtime)
    of_text, claimed = _tokenizer(request, model, board, progress), claimed_length(model, settings.runtime)
    sight = Sight(request, model, board, progress)
    tokenizer = sight.tokenizer(of_text)
    tags = tuple(map(tokenizer.tag, request.frames))
    frames = tuple(frame_facts(frame, tokenizer) for frame in request.frames)
    own_tokenizer, capabilities = model.is_gguf and not request.tokenizer, engine.capabilities(profile)
    jinja = request.chat_template or (
        model.metadata.get("tokenizer.chat_template") if own_tokenizer else None
    )
    template = ChatTemplate(chat_frame(jinja, tokenizer, settings.system), tokenizer, jinja, settings.system)
    workload: Workload
    if corpus is None:
        workload = _own_prompts(request, claimed, template, "".join(tags))
        targets, floor = workload.targets, workload.targets[0].length
    else:
        takes_tokens = {Capability.LOGITS, Capability.VISIBLE_CACHE} <= set(capabilities)
        lengths = _lengths_that_hold(frames, settings, named=request.options.lengths is not None)
        workload = built = (TokenPrompts if takes_tokens else ChatPrompts)(
            _lengths_to_run(settings.model_copy(update={"lengths": lengths}), claimed),
            HaystackBuilder(corpus, template, settings.seed, "".join(tags)),
            settings.answer_tokens,
        )
        targets = tuple(sorted({*built.targets, *map(Target, lengths)}))
        floor = max(_floor(frames), built.shortest_possible)
    can_share = corpus is not None and model.can_share_a_pass and Capability.ROLLBACK in capabilities
    stretch = stretch_warning(model, settings.runtime, targets[-1].length)
    plan = Plan(
        targets=targets,
        claimed_context=claimed,
        vocab_size=tokenizer.size,
        floor=floor,
        shared_pass=can_share and not settings.cold,
        engine=engine.name,
        capabilities=capabilities,
        impossible={},
        frames=frames,
        baseline=summarize(request.baseline) if request.baseline else None,
        warnings=(*(tokenizer.warnings if own_tokenizer else ()), *filter(None, [stretch])),
        unheeded_end_of_turn=unheeded_end_of_turn(jinja, template.frame, of_text),
    )
    inputs = RunInputs(
        request.options,
        settings,
        plan,
        sight.model,
        template,
        own_tokenizer,
        corpus,
        workload,
        progress,
        tags,
        request.in_a_series,
    )
    if not for_another_machine:
        inputs = replace(
            inputs, is_the_host=profile.address == LOCAL, shares_machine=is_loopback(profile.address)
        )
    probers, plan = _open_checks(inputs)
    # A check's own images may have brought the projector in.
    model = sight.model
    plan = replace(plan, text_only=not frames and (model.may_take_images or model.projector is not None))
    prepared = PreparedRun(model, template, workload, probers, plan)
    # A corpus that is too short is found here, and not halfway through the run.
    prepared.timed_prompt(workload.targets[-1])
    # Where the host is the board, the memory that it gives back later would hide some of the engine's.
    end_sandbox()
    return prepared
