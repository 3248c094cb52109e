"""From the flags to a plan. The board, the store and the engine are loaded only where they are needed."""

import contextlib
import os
from dataclasses import fields, replace
from typing import TYPE_CHECKING

from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.core.settings import Runtime, Settings
from edgectx.metrics.limits import Limits
from edgectx.metrics.registry import LIMITS
from edgectx.model.layout import ARCHITECTURES
from edgectx.model.outline import read_outline, read_projector_bytes
from edgectx.options import BoardOptions
from edgectx.util.flag import dashed, is_given, refuse_idle
from edgectx.util.progress import Progress
from edgectx.util.schema import validate
from edgectx.workflows.plan.basis import Basis
from edgectx.workflows.plan.footprint import Footprint
from edgectx.workflows.plan.forecast import ModelPlan, make_plan
from edgectx.workflows.plan.options import PlanOptions

if TYPE_CHECKING:
    from edgectx.run.request import BoardRequest


def _board(options: PlanOptions) -> "BoardRequest | None":
    if options.board is None:
        own = (each.name for each in fields(BoardOptions))
        refuse_idle(options, (*own, "min_free", "max_ttft", "threads"), "--board")
        return None
    from edgectx.run.request import make_board_request

    return make_board_request(options)


def _settings(options: PlanOptions, board: "BoardRequest | None") -> Settings:
    """The flags, laid over the board's profile."""
    given = {name: value for name, value in vars(options).items() if is_given(value)}
    flags = {limit.key: limit.name for limit in LIMITS if limit.name in given}
    checked = validate(
        Limits, {key: given[name] for key, name in flags.items()}, lambda at: dashed(flags[at[0]])
    )
    limits = (board.profile.limits.model_dump() if board else {}) | checked.model_dump(include=set(flags))
    runtime = board.profile.runtime.model_dump() if board else {}
    runtime |= {"threads_batch": None} if "threads" in given else {}
    runtime |= {name: given[name] for name in Runtime.model_fields if name in given}
    lengths = {"lengths": given["lengths"]} if "lengths" in given else {}
    return validate(Settings, {"runtime": runtime, "limits": limits, **lengths}, lambda at: dashed(at[-1]))


def plan(options: PlanOptions, progress: Progress) -> ModelPlan:
    board, spec = _board(options), os.fspath(options.model)
    settings, outline = _settings(options, board), read_outline(spec)
    footprint = Footprint(outline, None if options.mmproj is None else read_projector_bytes(options.mmproj))
    frames: list[Json] = []
    if options.image:
        from edgectx.workflows.plan.images import count_frames

        frames, projector_bytes = count_frames(spec, options.mmproj, options.image, settings.runtime)
        footprint = replace(footprint, projector_bytes=projector_bytes)
    with contextlib.ExitStack() as stack:
        has_rules = outline.model.architecture in ARCHITECTURES
        if not has_rules and not isinstance(outline.weights_bytes, Unmeasured):
            from edgectx.model.dry_run import DryRun

            footprint = replace(footprint, dry_run=stack.enter_context(DryRun(spec)).allocation)
        basis = Basis()
        if board:
            from edgectx.workflows.plan.board import on_a_board

            image_tokens = sum(frame["tokens"] for frame in frames)
            footprint, basis = on_a_board(board, footprint, settings.runtime, image_tokens, progress)
        return make_plan(footprint, settings.lengths, settings.runtime, settings.limits_set, basis, frames)
