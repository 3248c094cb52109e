"""What each layer of a model keeps between tokens, by llama.cpp's rules for its architecture."""

from dataclasses import dataclass

from edgectx.model.parameters import NoForecastError, Parameters

# Every layer attends to the whole context. The engine ignores a window key in these.
_PLAIN = frozenset(
    {"llama", "mistral3", "smollm3", "gemma", "phi2", "phi3", "phimoe", "granite", "granitemoe"}
    | {"qwen2", "qwen2moe", "qwen2vl", "qwen3", "qwen3moe", "qwen3vl", "qwen3vlmoe"}
    | {"olmo", "olmoe", "minicpm", "glm4", "chatglm", "internlm2", "stablelm", "starcoder2", "falcon"}
    | {"gpt2", "gptneox", "command-r", "exaone", "ernie4_5", "hunyuan-dense", "nemotron", "openelm", "bitnet"}
)
# Unless the header gives a pattern, every n-th layer is full and the others have a window.
_WINDOW_PERIODS = {"gemma2": 2, "gemma3": 6, "gemma3n": 5, "gpt-oss": 2}
_WINDOW_PERIODS |= {"cohere2": 4, "olmo2": 4, "llama4": 4, "exaone4": 4}
_DELTA_NETS = frozenset({"qwen35", "qwen35moe", "qwen3next"})
_NEMOTRON_HYBRIDS = frozenset({"nemotron_h", "nemotron_h_moe"})
# A layer with no KV heads is recurrent.
_HEADLESS_HYBRIDS = frozenset({"lfm2", "lfm2moe", "granitehybrid", "jamba"}) | _NEMOTRON_HYBRIDS
_RECURRENT = frozenset({"mamba", "mamba2", "rwkv6", "rwkv7"})

ARCHITECTURES = _PLAIN.union(
    _WINDOW_PERIODS, _DELTA_NETS, _HEADLESS_HYBRIDS, _RECURRENT, {"gemma4", "deepseek2", "falcon-h1"}
)

_WINDOW, _PATTERN = "attention.sliding_window", "attention.sliding_window_pattern"
_HEADS, _KV_HEADS = "attention.head_count", "attention.head_count_kv"
_LLAMA4_CHUNK = 8192
_GEMMA3N_CACHED_LAYERS = 20
_EXAONE4_WINDOWED_DEPTH = 64


@dataclass(frozen=True)
class AttentionLayer:
    kv_heads: int
    key_length: int
    value_length: int
    windowed: bool


@dataclass(frozen=True)
class Layout:
    # Only the layers that own a cache.
    attention: tuple[AttentionLayer, ...] = ()
    window: int = 0
    # Of all layers, also those that own no cache.
    widest_value_row: int = 0
    # Latent attention (MLA) reads V out of K.
    keys_only: bool = False
    # Over all recurrent layers, for one sequence.
    state_values: int = 0


def _window(parameters: Parameters) -> int:
    """Zero where no layer has one."""
    match parameters.architecture:
        case "gemma3" | "olmo2" | "lfm2":
            return parameters.number(_WINDOW, 0, least=0)
        case "gemma3n" | "gemma4" | "gpt-oss" | "cohere2":
            return parameters.number(_WINDOW)
        case "gemma2":
            return parameters.number(_WINDOW, 4096)
        case "exaone4" if _trunk_depth(parameters) == _EXAONE4_WINDOWED_DEPTH:
            return parameters.number(_WINDOW, 4096)
        case "llama4":
            return 0 if parameters.get(_WINDOW) == 0 else _LLAMA4_CHUNK
    return 0


def _windowed_layers(parameters: Parameters) -> list[bool]:
    architecture, count = parameters.architecture, parameters.layer_count
    if not _window(parameters) or architecture == "lfm2":
        return [bool(_window(parameters))] * count
    if isinstance(parameters.get(_PATTERN), list):
        return [bool(flag) for flag in parameters.per_layer(_PATTERN)]
    if architecture not in _WINDOW_PERIODS:
        raise parameters.odd(_PATTERN)
    period = parameters.number(_PATTERN, _WINDOW_PERIODS[architecture], least=0)
    return [not period or (layer + 1) % period != 0 for layer in range(count)]


def _trunk_depth(parameters: Parameters) -> int:
    """The layers after it only draft tokens (MTP)."""
    depth = parameters.layer_count - parameters.number("nextn_predict_layers", 0, least=0)
    if depth < 1:
        raise parameters.odd("nextn_predict_layers")
    return depth


def _kv_heads(parameters: Parameters) -> list[int]:
    return parameters.per_layer(_HEADS if parameters.get(_KV_HEADS) is None else _KV_HEADS)


def _recurrent_layers(parameters: Parameters) -> set[int]:
    architecture, trunk = parameters.architecture, range(_trunk_depth(parameters))
    if architecture in _RECURRENT or architecture == "falcon-h1":
        return set(trunk)
    if architecture in _DELTA_NETS:
        if parameters.get("attention.recurrent_layers") is not None:
            flags = parameters.per_layer("attention.recurrent_layers")
            return {layer for layer in trunk if flags[layer]}
        interval = parameters.number("full_attention_interval", 4)
        return {layer for layer in trunk if (layer + 1) % interval}
    if architecture in _HEADLESS_HYBRIDS:
        heads = _kv_heads(parameters)
        return {layer for layer in trunk if not heads[layer]} - _feed_forward_layers(parameters)
    return set()


def _feed_forward_layers(parameters: Parameters) -> set[int]:
    """Nemotron-H gives its feed-forward blocks layers of their own, which keep nothing."""
    if parameters.architecture not in _NEMOTRON_HYBRIDS:
        return set()
    return {layer for layer, width in enumerate(parameters.per_layer("feed_forward_length")) if width}


def _cached_layers(parameters: Parameters) -> set[int]:
    architecture, depth = parameters.architecture, _trunk_depth(parameters)
    if architecture == "falcon-h1":
        return set(range(parameters.layer_count))
    if architecture in _HEADLESS_HYBRIDS:
        depth = parameters.layer_count
    elif architecture == "gemma3n":
        depth = min(depth, _GEMMA3N_CACHED_LAYERS)
    elif architecture == "gemma4":
        owning = parameters.layer_count - parameters.number("attention.shared_kv_layers", 0, least=0)
        if owning < 2:
            raise parameters.odd("attention.shared_kv_layers")
        depth = min(depth, owning)
    return set(range(depth)) - _recurrent_layers(parameters) - _feed_forward_layers(parameters)


def _state_values_a_layer(parameters: Parameters) -> int:
    architecture, number = parameters.architecture, parameters.number
    if architecture in ("lfm2", "lfm2moe"):
        return number("embedding_length") * (number("shortconv.l_cache") - 1)
    if architecture in ("rwkv6", "rwkv7"):
        return number("embedding_length") * (number("token_shift_count", 2) + number("wkv.head_size"))
    inner, state = number("ssm.inner_size"), number("ssm.state_size")
    groups = 0 if architecture in ("mamba", "jamba") else number("ssm.group_count")
    return (number("ssm.conv_kernel") - 1) * (inner + 2 * groups * state) + state * inner


def _head_length(parameters: Parameters, key: str, windowed: bool) -> int:
    if windowed and (parameters.architecture == "gemma4" or parameters.get(f"{key}_swa") is not None):
        return parameters.number(f"{key}_swa")
    if parameters.get(key) is not None:
        return parameters.number(key)
    width, heads = parameters.number("embedding_length"), parameters.per_layer(_HEADS)[0]
    if not 0 < heads <= width:
        raise parameters.odd(_HEADS)
    return width // heads


def _is_latent(parameters: Parameters) -> bool:
    keys = ("attention.key_length_mla", "attention.value_length_mla")
    if parameters.architecture != "deepseek2" or not any(map(parameters.get, keys)):
        return False
    return all(parameters.number(key) for key in keys)


def read_layout(parameters: Parameters) -> Layout:
    if parameters.architecture not in ARCHITECTURES:
        raise NoForecastError(f"the architecture {parameters.architecture} is unknown")
    if parameters.get("attention.causal") is False:
        raise NoForecastError("the model's attention is not causal, so it has no context to fill")
    recurrent = _recurrent_layers(parameters)
    state_values = len(recurrent) * _state_values_a_layer(parameters) if recurrent else 0
    if parameters.architecture in _RECURRENT:
        return Layout(state_values=state_values)
    windowed = _windowed_layers(parameters)
    lengths = {
        kind: [_head_length(parameters, f"attention.{part}_length", kind) for part in ("key", "value")]
        for kind in set(windowed)
    }
    layers = [
        AttentionLayer(heads, lengths[kind][0], lengths[kind][1], kind)
        for heads, kind in zip(_kv_heads(parameters), windowed, strict=True)
    ]
    cached = tuple(layers[index] for index in sorted(_cached_layers(parameters)))
    if not state_values and not any(layer.kv_heads for layer in cached):
        raise parameters.odd(_KV_HEADS)
    widest = max(layer.kv_heads * layer.value_length for layer in layers)
    return Layout(cached, _window(parameters), widest, _is_latent(parameters), state_values)
