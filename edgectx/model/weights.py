"""Carries a checkpoint's tensors into a GGUF, under llama.cpp's names and a few rows at a time."""

import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray

from edgectx.model.checkpoint import cannot_convert, read_json
from edgectx.model.safetensors import Tensor, read_tensors
from edgectx.util.errors import InputError

ROWS_AT_ONCE = 512
_VISION_PREFIXES = ("model.vision_model.", "model.connector.")


@dataclass(frozen=True)
class Content:
    """A tensor to be written. Vectors are stored as F32, and matrices as F16 unless `as_f32`."""

    name: str
    shape: tuple[int, ...]
    blocks: Iterable[NDArray[np.float32]]
    as_f32: bool = False

    @property
    def dtype(self) -> np.dtype[np.float16 | np.float32]:
        return np.dtype(np.float32 if self.as_f32 or len(self.shape) < 2 else np.float16)


def weight_files(folder: Path) -> list[Path]:
    index = folder / "model.safetensors.index.json"
    if index.exists():
        places = read_json(index).get("weight_map")
        if not isinstance(places, dict) or not all(isinstance(name, str) for name in places.values()):
            raise InputError(f"{index} does not list the weights' files.", "Download the checkpoint again.")
        files = [folder / Path(name).name for name in sorted(set(places.values()))]
    else:
        files = sorted(folder.glob("model*.safetensors"))
    if not files:
        raise cannot_convert("has no model.safetensors")
    if missing := [file.name for file in files if not file.exists()]:
        raise InputError(f"{folder} lacks {', '.join(missing)}.", "Download the whole checkpoint.")
    return files


def read_weights(folder: Path, layers: int, *, vision: bool) -> dict[str, Tensor]:
    """The tensors of the vision tower or of the language model, by their names in a GGUF."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ if vision else gguf.MODEL_ARCH.LLAMA, layers)
    tensors = {}
    for file in weight_files(folder):
        for source, tensor in read_tensors(file).items():
            if source.startswith(_VISION_PREFIXES) != vision or source.endswith("rotary_emb.inv_freq"):
                continue
            plain = source.replace("model.text_model.", "model.")
            if (name := names.get_name(plain, try_suffixes=(".weight", ".bias"))) is None:
                raise cannot_convert(f"has a tensor named {source}")
            tensors[name] = tensor
    return tensors


def write_tensors(writer: gguf.GGUFWriter, contents: Sequence[Content]) -> None:
    """Writes the whole file, so all the metadata must have been added."""
    for each in contents:
        writer.add_tensor_info(each.name, each.shape, each.dtype, math.prod(each.shape) * each.dtype.itemsize)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    assert writer.fout is not None
    output = writer.fout[0]
    for each in contents:
        writer.write_padding(output, output.tell())
        for block in each.blocks:
            output.write(block.astype(each.dtype).tobytes())
    writer.write_padding(output, output.tell())


@contextmanager
def gguf_writer(destination: Path, architecture: str, name: str) -> Iterator[gguf.GGUFWriter]:
    """A writer, within which an error that bad settings cause becomes an InputError."""
    writer = gguf.GGUFWriter(destination, architecture)
    writer.add_name(name)
    try:
        yield writer
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, struct.error) as error:
        raise cannot_convert(f"has settings that are missing or don't fit together ({error!r})") from error
    finally:
        writer.close()
