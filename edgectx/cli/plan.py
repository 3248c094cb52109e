import dataclasses
from typing import TYPE_CHECKING, Annotated, Any

import typer

from edgectx.cli.flags import JsonFlag, switch
from edgectx.cli.output import exit_codes, print_document
from edgectx.util.flag import dashed

if TYPE_CHECKING:
    from edgectx.core.settings import Settings


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


def _settings(lengths: str | None, runtime: dict[str, Any], limits: dict[str, Any]) -> "Settings":
    from edgectx.core.settings import Settings
    from edgectx.metrics.limits import Limits
    from edgectx.util.schema import validate

    def given(values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value is not None}

    def flag(location: tuple[str, ...]) -> str:
        return dashed(location[-1])

    checked = validate(Limits, given(limits), lambda location: f"--max-{location[0]}")
    values = {"lengths": lengths, "runtime": given(runtime), "limits": checked.model_dump()}
    return validate(Settings, given(values), flag)


def plan(
    model: Annotated[
        str,
        typer.Option("--model", metavar="MODEL", help="A GGUF, its header alone, or hf:ORG/REPO/FILE.gguf."),
    ],
    lengths: Annotated[str | None, _option("LIST", "Context lengths. Default: 2k,4k,8k.")] = None,
    cache_type_k: Annotated[str | None, _option("TYPE", "f16 (default), q8_0, q4_0, ...")] = None,
    cache_type_v: Annotated[str | None, _option("TYPE", "As --cache-type-k.")] = None,
    swa_full: Annotated[bool, switch("--swa-full", "Give window layers a full-size cache.")] = False,
    flash_attn: Annotated[str | None, _option("on|off", "Default: on.")] = None,
    batch: Annotated[int | None, _option("N", "Default: 2048.")] = None,
    ubatch: Annotated[int | None, _option("N", "Default: 512. At most the batch.")] = None,
    max_memory: Annotated[str | None, _option("SIZE", "Find the largest context within this total.")] = None,
    max_kv: Annotated[str | None, _option("SIZE", "Find the largest context within this KV cache.")] = None,
    mmproj: Annotated[str | None, _option("FILE", "A vision projector, whose weights are counted.")] = None,
    image: Annotated[
        list[str] | None, _option("FILE", "A frame, or its size, whose tokens are counted.")
    ] = None,
    image_min_tokens: Annotated[int | None, _option("N", "Default: the projector's.")] = None,
    image_max_tokens: Annotated[int | None, _option("N", "Default: the projector's.")] = None,
    as_json: JsonFlag = False,
) -> None:
    with exit_codes(as_json):
        from edgectx.model.outline import read_outline, read_projector_bytes
        from edgectx.workflows.plan.forecast import make_plan

        runtime: dict[str, Any] = {"cache_type_k": cache_type_k, "cache_type_v": cache_type_v}
        runtime |= {"swa_full": swa_full, "flash_attn": flash_attn, "ubatch": ubatch, "batch": batch}
        runtime |= {"image_min_tokens": image_min_tokens, "image_max_tokens": image_max_tokens}
        settings = _settings(lengths, runtime, {"memory": max_memory, "kv": max_kv})
        outline = read_outline(model)
        projector_bytes = None if mmproj is None else read_projector_bytes(mmproj)
        frames: list[dict[str, Any]] = []
        if image:
            from edgectx.workflows.plan.images import count_frames

            frames, projector_bytes = count_frames(model, mmproj, image, settings.runtime)
        planned = make_plan(
            outline, settings.lengths, settings.runtime, settings.limits_set, projector_bytes, frames
        )
        if as_json:
            print_document({"forecast": True, **dataclasses.asdict(planned)})
        else:
            from edgectx.workflows.plan.text import render_plan

            print(render_plan(planned))
