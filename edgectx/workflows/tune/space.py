"""The settings that may be tried."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from edgectx.core.settings import Runtime, items
from edgectx.options import TuneOptions
from edgectx.util.errors import InputError
from edgectx.util.flag import refuse_idle
from edgectx.util.schema import validate

_THREADS = ("threads", "threads_batch")
# These change only speed and memory.
_OF_SPEED = ("flash_attn", "ubatch", *_THREADS, "mmproj_offload")
SEARCHED = ("cache_type_k", "cache_type_v", "image_max_tokens", *_OF_SPEED)
_USUAL_CACHE_TYPES = ("f16", "q8_0", "q4_0")
_USUAL_UBATCHES = (512, 128)
_USUAL_IMAGE_LIMITS = (1024, 256)


@dataclass(frozen=True)
class ModelChoice:
    spec: str
    quant: str | None
    name: str


@dataclass(frozen=True)
class Candidate:
    model: ModelChoice
    runtime: Runtime

    def having(self, **settings: Any) -> "Candidate":
        return replace(self, runtime=self.runtime.model_copy(update=settings))

    def with_speed_of(self, other: "Candidate") -> "Candidate":
        return self.having(**other.runtime.model_dump(include=set(_OF_SPEED)))

    def with_threads_of(self, other: "Candidate") -> "Candidate":
        return self.having(**other.runtime.model_dump(include=set(_THREADS)))

    @property
    def threads(self) -> tuple[int | None, int | None]:
        return self.runtime.threads, self.runtime.threads_batch

    @property
    def group(self) -> tuple[ModelChoice, int | None, str]:
        """What can change its answers."""
        return self.model, self.runtime.image_max_tokens, self.cache

    @property
    def cache(self) -> str:
        return "/".join(dict.fromkeys((self.runtime.cache_type_k, self.runtime.cache_type_v)))


@dataclass(frozen=True)
class Space:
    base: Runtime
    # These two can change the answers, so they are tried in order, the best first.
    models: Sequence[ModelChoice]
    caches: Sequence[tuple[str, str]]
    # These change only speed and memory. No thread counts means those that suit the board.
    flash_attn: Sequence[bool]
    ubatches: Sequence[int]
    threads: Sequence[int]

    # A smaller image costs detail that no check can weigh, so it is the last resort.
    image_limits: Sequence[int | None] = (None,)
    mmproj_offload: Sequence[bool] = ()

    @property
    def has_a_choice(self) -> bool:
        lists = (self.models, self.caches, self.flash_attn, self.threads, self.image_limits)
        return any(len(each) > 1 for each in lists) or bool({*self.ubatches} - {self.base.ubatch})

    def groups(self) -> Iterator[tuple[ModelChoice, dict[str, Any]]]:
        for limit, model, (type_k, type_v) in product(self.image_limits, self.models, self.caches):
            yield model, {"cache_type_k": type_k, "cache_type_v": type_v, "image_max_tokens": limit}


def distinct_items(text: str | Sequence[str | int] | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str, items(text or ())))))


def _checked(flag: str, **values: Any) -> Runtime:
    return validate(Runtime, values, lambda _: flag)


def _listed_caches(options: TuneOptions, base: Runtime, settable: Collection[str]) -> list[tuple[str, str]]:
    own = (base.cache_type_k, base.cache_type_v)
    if options.cache_type_k or options.cache_type_v:
        return [own]
    if names := distinct_items(options.cache_types):
        pairs = [(name.partition("/")[0], name.rpartition("/")[2]) for name in names]
        checked = [_checked("--cache-types", cache_type_k=k, cache_type_v=v) for k, v in pairs]
        return [(each.cache_type_k, each.cache_type_v) for each in checked]
    # Without flash attention only K can be quantized.
    only_k = (options.flash_attn is not None or "flash_attn" not in settable) and not base.flash_attn
    return list(dict.fromkeys([own, *((kind, "f16" if only_k else kind) for kind in _USUAL_CACHE_TYPES)]))


def _caches(options: TuneOptions, base: Runtime, settable: Collection[str]) -> list[tuple[str, str]]:
    """A half of the cache that can't be set stays as it is."""
    sets_k, sets_v = "cache_type_k" in settable, "cache_type_v" in settable
    if not (sets_k and sets_v) and any("/" in name for name in distinct_items(options.cache_types)):
        raise InputError(
            "K/V in --cache-types needs both {cache_type_k} and {cache_type_v} in the command line.",
            "Put both there, or list single types.",
        )
    pairs = _listed_caches(options, base, settable)
    held = ((k if sets_k else base.cache_type_k, v if sets_v else base.cache_type_v) for k, v in pairs)
    return list(dict.fromkeys(held))


def _image_limits(options: TuneOptions, base: Runtime, settable: Collection[str]) -> list[int | None]:
    if not options.image:
        refuse_idle(options, ["image_limits"], "--image")
    if named := distinct_items(options.image_limits):
        return [_checked("--image-limits", image_max_tokens=limit).image_max_tokens for limit in named]
    # The smallest image would always leave the most context, so only a required length can call for one.
    if options.image_max_tokens or not (options.image and options.require and "image_max_tokens" in settable):
        return [base.image_max_tokens]
    between = range(base.image_min_tokens or 0, base.image_max_tokens or 2**16)
    return [base.image_max_tokens, *(limit for limit in _USUAL_IMAGE_LIMITS if limit in between)]


def make_space(
    options: TuneOptions, base: Runtime, models: Sequence[ModelChoice], settable: Collection[str]
) -> Space:
    """A setting that is given by its own flag is held. The profile's is where the search begins."""

    def is_held(name: str) -> bool:
        return getattr(options, name) is not None or name not in settable

    for one, many in (
        ("cache_type_k", "cache_types"),
        ("ubatch", "ubatches"),
        ("threads", "thread_counts"),
        ("image_max_tokens", "image_limits"),
    ):
        if getattr(options, one) is not None and getattr(options, many) is not None:
            flags = " and ".join("--" + name.replace("_", "-") for name in (one, many))
            raise InputError(
                f"{flags} contradict each other.", "The first holds a setting, and the second varies it."
            )
    ubatches = [_checked("--ubatches", ubatch=size).ubatch for size in distinct_items(options.ubatches)]
    threads = [
        _checked("--thread-counts", threads=count).threads or 1
        for count in distinct_items(options.thread_counts)
    ]
    start: dict[str, int | None] = {"ubatch": ubatches[0]} if ubatches else {}
    start |= {"threads": threads[0], "threads_batch": None} if threads else {}
    return Space(
        base=base.model_copy(update=start),
        models=models,
        caches=_caches(options, base, settable),
        flash_attn=[base.flash_attn] if is_held("flash_attn") else [True, False],
        ubatches=[base.ubatch] if is_held("ubatch") else ubatches or _USUAL_UBATCHES,
        threads=[options.threads] if options.threads else threads,
        image_limits=_image_limits(options, base, settable),
        mmproj_offload=[False] if options.image and base.gpu_layers and not is_held("mmproj_offload") else [],
    )
