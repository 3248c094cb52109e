"""The model and the prompts, made ready on the host before any board time is spent."""

from dataclasses import dataclass

from edgectx.errors import InputError
from edgectx.model.facts import Model
from edgectx.model.source import load_model
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import Tokenizer
from edgectx.progress import Progress
from edgectx.run.baseline import summarize
from edgectx.run.request import Request
from edgectx.samples import Json, Plan, Target
from edgectx.settings import Settings
from edgectx.tasks.corpus import load_corpus
from edgectx.tasks.files import Files
from edgectx.tasks.ladder import Ladder
from edgectx.tasks.trial import Workload
from edgectx.units import round_down_length

_SEARCH_FLOOR = 512


@dataclass(frozen=True)
class Materials:
    model: Model
    tokenizer: Tokenizer
    workload: Workload
    plan: Plan

    def describe_model(self) -> Json:
        files = [
            {"name": file.path.name, "bytes": file.size, "sha256": file.sha256} for file in self.model.files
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


def gather(request: Request, progress: Progress) -> Materials:
    settings = request.settings
    corpus = None if request.prompts else load_corpus(request.corpus, settings.language)
    model = load_model(request.model, request.quant, progress)
    tokenizer, claimed = Tokenizer(model.files[0].path), model.claimed_context
    frame = chat_frame(model.metadata.get("tokenizer.chat_template"), tokenizer, settings.system)
    workload: Workload
    if corpus is None:
        workload = Files(request.prompts, claimed, frame, tokenizer, settings)
        targets, floor = workload.targets, workload.targets[0].length
        if claimed and floor > claimed and not settings.beyond_claimed:
            raise _beyond_the_claim(f"with its answer, {targets[0].case} needs {floor} tokens,", claimed)
        if settings.require:
            _require_files_to_fit_the_gate(
                targets, settings.require, None if settings.beyond_claimed else claimed
            )
    else:
        workload = ladder = Ladder(_lengths_to_run(settings, claimed), corpus, frame, tokenizer, settings)
        targets = tuple(sorted({*ladder.targets, *map(Target, settings.lengths)}))
        floor = max(_SEARCH_FLOOR, ladder.shortest_possible)
    plan = Plan(
        targets=targets,
        claimed_context=claimed,
        vocab_size=tokenizer.size,
        floor=floor,
        shared_pass=corpus is not None and model.can_share_a_pass and not settings.cold,
        impossible=workload.impossible,
        text_only=model.may_take_images,
        baseline=summarize(request.baseline) if request.baseline else None,
    )
    return Materials(model, tokenizer, workload, plan)
