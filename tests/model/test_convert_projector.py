"""The converter, on a generated checkpoint of SmolVLM's kind."""

import json

import gguf
import numpy as np
import pytest

from edgectx import InputError, prepare_model
from edgectx.agent.llama import Llama
from edgectx.agent.projector import Projector
from edgectx.core.settings import Runtime
from edgectx.model.facts import open_model
from edgectx.model.safetensors import read_tensors
from edgectx.model.source import find_projector
from edgectx.util.progress import Progress
from tests.model.test_prepare import WIDTH, write_checkpoint, write_safetensors
from tests.support.cli import edgectx

TEMPLATE = "{% for message in messages %}{{ message.content[0].text }}{% endfor %}"
TOWER = {
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "image_size": 32,
    "patch_size": 8,
}
PREPROCESSING = {"image_mean": [0.5] * 3, "image_std": [1, 0.5, 0.5], "size": {"longest_edge": 64}}


def write_vision_checkpoint(folder, **overrides):
    write_checkpoint(folder)
    text = json.loads((folder / "config.json").read_text())
    files = {
        "config": {"model_type": "idefics3", "text_config": text, "vision_config": TOWER} | overrides,
        "preprocessor_config": PREPROCESSING,
        "tokenizer_config": {"bos_token": "<s>"},
        "chat_template": {"chat_template": TEMPLATE},
    }
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    layer = {f"self_attn.{name}_proj": (16, 16) for name in ("q", "k", "v", "out")}
    layer |= {"mlp.fc1": (32, 16), "mlp.fc2": (16, 32), "layer_norm1": (16,), "layer_norm2": (16,)}
    tower = {f"encoder.layers.0.{name}": shape for name, shape in layer.items()}
    tower |= {"embeddings.patch_embedding": (16, 3, 8, 8), "post_layernorm": (16,)}
    shapes = {
        name.replace("model.", "model.text_model."): tensor.shape
        for name, tensor in read_tensors(folder / "model.safetensors").items()
    }
    for name, shape in tower.items():
        shapes |= {f"model.vision_model.{name}.weight": shape, f"model.vision_model.{name}.bias": shape[:1]}
    shapes["model.vision_model.embeddings.position_embedding.weight"] = (16, 16)
    shapes["model.connector.modality_projection.proj.weight"] = (WIDTH, 4 * 16)
    return write_safetensors(folder / "model.safetensors", shapes)


def test_the_language_model_is_that_of_a_plain_checkpoint_with_the_processor_s_template(tmp_path):
    write_checkpoint(tmp_path / "plain")
    write_vision_checkpoint(tmp_path / "vlm")
    plain, nested = (prepare_model(tmp_path / name, "F16") for name in ("plain", "vlm"))
    tensors = [{t.name: t.data.tobytes() for t in gguf.GGUFReader(path).tensors} for path in (plain, nested)]
    assert tensors[0] == tensors[1]
    assert open_model(nested).metadata["tokenizer.chat_template"] == TEMPLATE
    assert [open_model(path).may_take_images for path in (plain, nested)] == [False, True]
    assert find_projector(str(tmp_path / "plain"), Progress()) is None


def test_the_projector_has_the_tower_s_weights_and_the_engine_loads_it(tmp_path):
    weights = write_vision_checkpoint(folder := tmp_path / "vlm")
    model, projector = prepare_model(folder, "F16"), find_projector(str(folder), Progress()).path
    assert projector == model.with_name("mmproj-vlm-F16.gguf")
    reader = gguf.GGUFReader(projector)
    tensors = {tensor.name: tensor.data for tensor in reader.tensors}
    assert len(tensors) == sum("vision_model" in name or "connector" in name for name in weights)
    for name, source, dtype in [
        ("v.patch_embd.weight", "vision_model.embeddings.patch_embedding.weight", np.float32),
        ("v.blk.0.attn_q.weight", "vision_model.encoder.layers.0.self_attn.q_proj.weight", np.float16),
        ("v.blk.0.ffn_up.bias", "vision_model.encoder.layers.0.mlp.fc1.bias", np.float32),
        ("mm.model.fc.weight", "connector.modality_projection.proj.weight", np.float16),
    ]:
        np.testing.assert_array_equal(tensors[name], weights[f"model.{source}"].astype(dtype), strict=True)
    assert reader.fields["clip.vision.preproc_image_size"].contents() == 64
    settings = Runtime(threads=1, threads_batch=1).model_dump()
    assert Projector(Llama(str(model), settings), str(projector), settings).buffer_bytes


def test_the_command_names_both_files_and_copies_them_together(tmp_path):
    write_vision_checkpoint(tmp_path / "vlm")
    outcome = edgectx("model", "prepare", tmp_path / "vlm", "--out", out := tmp_path / "out.gguf", "--json")
    assert outcome.json == {"schema": 1, "path": str(out), "projector": str(tmp_path / "mmproj-vlm-F16.gguf")}
    assert "mmproj-vlm-F16.gguf" in outcome.stderr
    assert find_projector(str(out), Progress()).path == tmp_path / "mmproj-vlm-F16.gguf"


def test_a_damaged_projector_in_the_cache_is_made_again(tmp_path):
    write_vision_checkpoint(tmp_path / "vlm")
    sound = find_projector(str(tmp_path / "vlm"), Progress())
    sound.path.write_bytes(sound.path.read_bytes()[:-64] + b"x" * 64)
    assert find_projector(str(tmp_path / "vlm"), Progress()) == sound


@pytest.mark.parametrize(
    "overrides",
    [
        {"text_config": {"model_type": "mistral"}},
        {"vision_config": None},
        {"vision_config": TOWER | {"hidden_act": "relu"}},
        {"vision_config": TOWER | {"num_hidden_layers": 10**9}},
        {"scale_factor": "four"},
    ],
)
def test_other_vision_checkpoints_are_sent_to_llama_cpp_s_converter(tmp_path, overrides):
    write_vision_checkpoint(tmp_path / "other", **overrides)
    with pytest.raises(InputError, match="convert_hf_to_gguf"):
        find_projector(str(tmp_path / "other"), Progress())
