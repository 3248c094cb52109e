"""Faults in a board's arithmetic, of the kind that a new driver or build flag brings."""

import shutil

import gguf

from tests.support.faults import faulty_python

_TENSORS = {"attention": "attn_output", "feed-forward": "ffn_down"}
_CONTEXT_PARAMS = """
real_init = llama_cpp.llama_init_from_model

def init(model, params):
    {change}
    return real_init(model, params)

llama_cpp.llama_init_from_model = init
"""
_OTHER_FILE = """
real_load = llama_cpp.llama_model_load_from_file
llama_cpp.llama_model_load_from_file = lambda path, params: real_load({path!r}, params)
"""
_LATE_NOISE = """
import numpy
model = llama_cpp.llama_get_model(context)
vocabulary = llama_cpp.llama_vocab_n_tokens(llama_cpp.llama_model_get_vocab(model))
for row in (row for row in range(size) if batch.logits[row] and at + row > {position}):
    logits = numpy.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(context, row), (vocabulary,))
    logits += numpy.random.default_rng(at + row).normal(0, {spread}, vocabulary).astype("f")
"""


def with_a_dead_layer(folder, model, layer, part):
    """A copy of the model that gives zeros from this part of this layer."""
    copy = shutil.copy(model, folder / "dead.gguf")
    name = f"blk.{layer}.{_TENSORS[part]}.weight"
    next(tensor for tensor in gguf.GGUFReader(copy, "r+").tensors if tensor.name == name).data[...] = 0
    return copy


def dead_layer(folder, model, layer, part):
    """A board's Python whose engine loads that copy."""
    copy = with_a_dead_layer(folder, model, layer, part)
    return faulty_python(folder, startup=_OTHER_FILE.format(path=bytes(copy)))


def undeclared(folder, change):
    """`change` sets fields of the context's `params`."""
    return faulty_python(folder, startup=_CONTEXT_PARAMS.format(change=change))


def noise_past(folder, position, spread=0.4):
    """The default spread gives a KL near that of one dead layer."""
    return faulty_python(folder, _LATE_NOISE.format(position=position, spread=spread))


Q4_0_CACHE = "params.type_k = params.type_v = 2"
ROPE_50000 = "params.rope_freq_base = 50000"
