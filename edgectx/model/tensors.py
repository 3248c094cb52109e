"""What a header's table of tensors says of the weights in memory, and in another quantization."""

from collections.abc import Sequence

from edgectx.model.header import TENSOR_BLOCKS, TensorInfo

_Q4_0, _Q8_0, _Q2_K, _Q4_K, _Q5_K, _Q6_K, _IQ4_NL, _MXFP4 = 2, 8, 10, 12, 13, 14, 20, 39
QUANT_KINDS = {"Q8_0": _Q8_0, "Q4_0": _Q4_0}
# The types that llama.cpp rearranges for its fast kernels.
_REPACKED_ON_X86 = frozenset({_Q4_0, _Q2_K, _Q4_K, _IQ4_NL, _MXFP4})
_REPACKED_ELSEWHERE = _REPACKED_ON_X86 | {_Q8_0, _Q5_K, _Q6_K}
_EMBEDDING, _OUTPUT = "token_embd.weight", "output.weight"


def _output_layer(tensors: Sequence[TensorInfo]) -> TensorInfo | None:
    """A model with tied weights computes its logits with its embedding table."""
    by_name = {tensor.name: tensor for tensor in tensors}
    return by_name.get(_OUTPUT) or by_name.get(_EMBEDDING)


def second_copy_bytes(tensors: Sequence[TensorInfo], machine: str, *, mmap: bool, gpu: bool) -> int:
    """A tied embedding table is in memory twice if the output layer is repacked, or is on a GPU.

    With mmap on a CPU, a run counts repacked weights once.
    """
    output = _output_layer(tensors)
    if output is None or output.name != _EMBEDDING:
        return 0
    repacked = _REPACKED_ON_X86 if machine.lower() in ("x86_64", "amd64") else _REPACKED_ELSEWHERE
    return output.size if gpu or (not mmap and output.kind in repacked) else 0


def _fits_blocks(tensor: TensorInfo, kind: int) -> bool:
    return len(tensor.shape) > 1 and tensor.shape[0] % TENSOR_BLOCKS[kind][0] == 0


def quantized_bytes(tensors: Sequence[TensorInfo], quant: str) -> int:
    """The weights as llama.cpp would quantize them. It keeps the output layer at six bits or more."""
    kind, output = QUANT_KINDS[quant], _output_layer(tensors)

    def size(tensor: TensorInfo) -> int:
        choices = (kind,) if tensor is not output or kind == _Q8_0 else (_Q6_K, _Q8_0)
        return tensor.size_as(next((each for each in choices if _fits_blocks(tensor, each)), tensor.kind))

    return sum(map(size, tensors))
