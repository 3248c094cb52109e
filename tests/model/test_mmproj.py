"""Finding the projector beside a GGUF."""

import shutil

import pytest

from edgectx import InputError
from edgectx.model.source import find_projector
from edgectx.util.hashing import hash_file
from edgectx.util.progress import Progress
from tests.support.tiny import write_tiny
from tests.support.tiny_vision import FAMILIES, write_tiny_projector, write_tiny_vlm


@pytest.mark.parametrize("family", FAMILIES)
def test_the_projector_is_found_among_other_models_and_their_projectors(tmp_path, family):
    model, projector = write_tiny_vlm(tmp_path, family)
    write_tiny(tmp_path / "other.gguf")
    write_tiny_projector(tmp_path / "mmproj-wider.gguf", family, text_width=128)
    (tmp_path / "half-downloaded.gguf").write_bytes(model.read_bytes()[:100])
    assert find_projector(str(model), Progress()) == hash_file(projector)


def test_a_projector_is_known_by_its_header_and_a_split_model_by_any_shard(tmp_path):
    _, projector = write_tiny_vlm(tmp_path, "gemma3", shard_tensors=8)
    renamed = projector.rename(tmp_path / "eyes.gguf")
    assert find_projector(str(max(tmp_path.glob("gemma3-*"))), Progress()).path == renamed


def test_several_projectors_are_listed_for_the_user_to_choose(tmp_path):
    model, projector = write_tiny_vlm(tmp_path, "gemma3")
    shutil.copy(projector, tmp_path / "mmproj-Q8_0.gguf")
    with pytest.raises(InputError, match=r"(?s)mmproj-Q8_0\.gguf, .*mmproj-gemma3\.gguf.*--mmproj"):
        find_projector(str(model), Progress())


@pytest.mark.parametrize("kept", [100, -100])
def test_a_truncated_projector_is_an_error_and_not_an_absence(tmp_path, kept):
    model, projector = write_tiny_vlm(tmp_path, "gemma3")
    projector.write_bytes(projector.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"mmproj-gemma3\.gguf is truncated"):
        find_projector(str(model), Progress())


def test_a_text_model_and_a_server_s_own_model_have_none(tmp_path):
    (vendor := tmp_path / "model.rkllm").write_bytes(b"\0" * 100)
    for spec in (write_tiny(tmp_path / "text.gguf"), vendor, "qwen3-vl:4b"):
        assert find_projector(str(spec), Progress()) is None
