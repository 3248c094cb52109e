"""The model and the prompts, made ready on the host before any board time is spent."""

from dataclasses import dataclass, replace
from pathlib import Path

from edgectx.board.bare import BareBoard
from edgectx.board.board import Board
from edgectx.checks.benchmarks.check import Papers, open_papers
from edgectx.checks.perplexity.probes import impossible_with
from edgectx.core.prompt import Workload
from edgectx.core.samples import Json, Plan, Target, Unmeasured
from edgectx.core.settings import Runtime, Settings
from edgectx.engines.server.connect import servers_tokenizer
from edgectx.model.end_of_turn import unheeded_end_of_turn
from edgectx.model.facts import Model
from edgectx.model.memory import memory_forecast
from edgectx.model.pieces import load_tokenizer
from edgectx.model.source import load_model, load_projector
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer, Tokenizer
from edgectx.prompting.chat_prompts import ChatLadder
from edgectx.prompting.corpus import load_corpus
from edgectx.prompting.files import Files
from edgectx.prompting.template import ChatTemplate
from edgectx.prompting.token_prompts import Ladder
from edgectx.run.baseline import summarize
from edgectx.run.request import Request
from edgectx.util.errors import InputError
from edgectx.util.hashing import hash_file
from edgectx.util.progress import Progress
from edgectx.util.units import round_down_length

_SEARCH_FLOOR = 512


@dataclass(frozen=True)
class PreparedRun:
    model: Model
    template: ChatTemplate
    workload: Workload
    papers: Papers
    plan: Plan

    def describe_prompts(self) -> Json:
        exams = self.papers.describe()
        return self.workload.describe() | ({"exams": exams} if exams else {})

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


def _model(request: Request, progress: Progress) -> Model:
    server = request.board.profile.server
    model = load_model(request.model, request.quant, progress, for_a_server=server is not None)
    try:
        binary = hash_file(Path(server.binary)) if server and server.binary else None
    except OSError as error:
        raise InputError(
            f"cannot read {error.filename}: {error.strerror}.", "Check server.binary."
        ) from error
    projector = load_projector(request.mmproj, progress) if request.mmproj else None
    return replace(model, projector=projector, server_binary=binary)


def _tokenizer(
    request: Request, model: Model, board: Board | BareBoard | None, progress: Progress
) -> Tokenizer:
    if request.tokenizer:
        return load_tokenizer(request.tokenizer, progress)
    if model.is_gguf:
        return GgufTokenizer(model.files[0].path)
    assert board
    return servers_tokenizer(board)


def _own_prompts(
    request: Request, claimed: int | None, template: ChatTemplate, impossible: dict[str, str]
) -> Files:
    settings = request.settings
    files = Files(request.prompts, claimed, template.frame, template.tokenizer, settings, impossible)
    shortest, claimed = files.targets[0], None if settings.beyond_claimed else claimed
    if claimed and shortest.length > claimed:
        raise _beyond_the_claim(f"with its answer, {shortest.case} needs {shortest.length} tokens,", claimed)
    if settings.require:
        _require_files_to_fit_the_gate(files.targets, settings.require, claimed)
    return files


def prepare_run(request: Request, progress: Progress, board: Board | BareBoard | None = None) -> PreparedRun:
    """`board` is touched only where its server is the one tokenizer to be had."""
    settings, server = request.settings, request.board.profile.server
    corpus = None if request.prompts else load_corpus(request.corpus, settings.language)
    model = _model(request, progress)
    tokenizer, claimed = _tokenizer(request, model, board, progress), model.claimed_context
    own_tokenizer = model.is_gguf and not request.tokenizer
    jinja = model.metadata.get("tokenizer.chat_template") if own_tokenizer else None
    template = ChatTemplate(frame := chat_frame(jinja, tokenizer, settings.system), tokenizer)
    impossible = impossible_with(corpus, settings.checks) if corpus else {}
    if not own_tokenizer and request.exams.passages:
        raise InputError("the perplexity curve needs the token ids of the model's own GGUF.", "Leave it out.")
    if not own_tokenizer and "perplexity" in settings.checks:
        impossible["perplexity"] = "it needs the token ids of the model's own GGUF"
    workload: Workload
    papers = Papers()
    if corpus is None:
        workload = _own_prompts(request, claimed, template, impossible)
        targets, floor = workload.targets, workload.targets[0].length
    else:
        makings = (_lengths_to_run(settings, claimed), corpus, frame, tokenizer, settings)
        workload = ladder = (
            ChatLadder(*makings, impossible, server.prompt_cache) if server else Ladder(*makings)
        )
        targets = tuple(sorted({*ladder.targets, *map(Target, settings.lengths)}))
        floor = max(_SEARCH_FLOOR, ladder.shortest_possible)
        papers = open_papers(request.exams, settings, ladder.targets[-1].length, corpus, template, progress)
    plan = Plan(
        targets=targets,
        claimed_context=claimed,
        vocab_size=tokenizer.size,
        floor=floor,
        shared_pass=corpus is not None and model.can_share_a_pass and not settings.cold and not server,
        impossible=workload.impossible,
        text_only=model.may_take_images or model.projector is not None,
        baseline=summarize(request.baseline) if request.baseline else None,
        server=server is not None,
        exams=papers.checks,
        passages=request.exams.passages,
        warnings=tokenizer.warnings if own_tokenizer else (),
        unheeded_end_of_turn=unheeded_end_of_turn(jinja, frame, tokenizer),
    )
    return PreparedRun(model, template, workload, papers, plan)
