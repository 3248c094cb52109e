"""Random-weight vision-language models, with projectors that mtmd runs in milliseconds.

| Family   | 640x480 | 1920x1080 | The tokens, with the markers around them                         |
|----------|---------|-----------|------------------------------------------------------------------|
| qwen3vl  | 302     | 2042      | One for 32x32 px, under M-RoPE, with one DeepStack layer         |
| gemma3   | 66      | 66        | Always 64, which attend both ways. The sliding window is 128     |
| idefics3 | 238     | 238       | 16 for each tile and for an overview. The long side has 4 tiles  |
"""

import re
import shutil

import gguf
import numpy as np

from tests.support.tiny import CONTROLS, write_tiny

FAMILIES = ("qwen3vl", "gemma3", "idefics3")
TEXT_WIDTH, _WIDTH, _FFN_WIDTH = 64, 16, 32


def _content(image, takes_strings=True):
    parts = (
        "{% for part in message.content %}{% if part.type == 'text' %}{{ part.text }}"
        "{% elif part.type == 'image' %}" + image + "{% endif %}{% endfor %}"
    )
    either = "{% if message.content is string %}{{ message.content }}{% else %}" + parts + "{% endif %}"
    return either if takes_strings else parts


_QWEN_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    + _content("<|vision_start|><|image_pad|><|vision_end|>")
    + "<|im_end|>\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
_GEMMA_TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}"
    "<start_of_turn>{{ 'model' if message.role == 'assistant' else 'user' }}\n"
    + _content("<start_of_image>")
    + "<end_of_turn>\n{% endfor %}{% if add_generation_prompt %}<start_of_turn>model\n{% endif %}"
)
# Given a string, it writes the turn without its text and raises no error.
_IDEFICS_TEMPLATE = (
    "<|im_start|>{% for message in messages %}{{ message.role | capitalize }}"
    "{{ ':' if message.content[0].type == 'image' else ': ' }}"
    + _content("<image>", takes_strings=False)
    + "<end_of_utterance>\n{% endfor %}{% if add_generation_prompt %}Assistant:{% endif %}"
)
# The first control token is BOS, and the fourth ends a turn.
_TEXT_MODELS = {
    "qwen3vl": {
        "arch": "qwen3vl",
        "template": _QWEN_TEMPLATE,
        "add_bos": False,
        "deepstack_layers": 1,
        "controls": [*CONTROLS, "<|vision_start|>", "<|vision_end|>", "<|image_pad|>"],
    },
    "gemma3": {
        "arch": "gemma3",
        "template": _GEMMA_TEMPLATE,
        "controls": [
            *("<bos>", "<eos>", "<start_of_turn>", "<end_of_turn>"),
            *("<start_of_image>", "<end_of_image>"),
        ],
    },
    "idefics3": {
        "arch": "llama",
        "template": _IDEFICS_TEMPLATE,
        "add_bos": False,
        "pre_tokenizer": "smollm",
        "controls": [
            *("<|im_start|>", "<|im_end|>", "<image>", "<end_of_utterance>"),
            *("<fake_token_around_image>", "<global-img>"),
            *(f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7)),
        ],
    },
}
# The projector's type, and the sides of an image and of a patch.
_TOWERS = {
    "qwen3vl": ("qwen3vl_merger", 128, 16),
    "gemma3": ("gemma3", 256, 8),
    "idefics3": ("idefics3", 128, 8),
}
_FINAL_PROJECTION = re.compile(r"(mm\.(model\.fc|input_projection|2)|v\.deepstack\.\d+\.fc2)\.(weight|bias)")


def _linear(name, outputs, inputs):
    return {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}


def _norm(name, width):
    return {f"{name}.weight": (width,), f"{name}.bias": (width,)}


def _shapes(family, text_width):
    _, image, patch = _TOWERS[family]
    shapes = {
        "v.patch_embd.weight": (_WIDTH, 3, patch, patch),
        "v.patch_embd.bias": (_WIDTH,),
        "v.position_embd.weight": ((image // patch) ** 2, _WIDTH),
        **_linear("v.blk.0.attn_out", _WIDTH, _WIDTH),
        **_linear("v.blk.0.ffn_up", _FFN_WIDTH, _WIDTH),
        **_linear("v.blk.0.ffn_down", _WIDTH, _FFN_WIDTH),
    }
    for name in ("v.blk.0.ln1", "v.blk.0.ln2", "v.post_ln"):
        shapes |= _norm(name, _WIDTH)
    if family == "qwen3vl":
        merged = 4 * _WIDTH
        return shapes | {
            "v.patch_embd.weight.1": shapes["v.patch_embd.weight"],
            **_linear("v.blk.0.attn_qkv", 3 * _WIDTH, _WIDTH),
            **_norm("v.deepstack.0.norm", merged),
            **_linear("v.deepstack.0.fc1", merged, merged),
            **_linear("v.deepstack.0.fc2", text_width, merged),
            **_linear("mm.0", merged, merged),
            **_linear("mm.2", text_width, merged),
        }
    for name in "qkv":
        shapes |= _linear(f"v.blk.0.attn_{name}", _WIDTH, _WIDTH)
    if family == "gemma3":
        return shapes | {
            "mm.input_projection.weight": (_WIDTH, text_width),
            "mm.soft_emb_norm.weight": (_WIDTH,),
        }
    return shapes | {"mm.model.fc.weight": (text_width, 16 * _WIDTH)}


def write_tiny_projector(path, family, text_width=TEXT_WIDTH):
    kind, image, patch = _TOWERS[family]
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_type("mmproj")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(kind)
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_size(image)
    writer.add_vision_patch_size(patch)
    writer.add_vision_embedding_length(_WIDTH)
    writer.add_vision_feed_forward_length(_FFN_WIDTH)
    writer.add_vision_projection_dim(text_width)
    writer.add_vision_block_count(1)
    writer.add_vision_head_count(1)
    writer.add_vision_attention_layernorm_eps(1e-6)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    if family == "qwen3vl":
        writer.add_vision_spatial_merge_size(2)
        writer.add_vision_is_deepstack_layers([True])
    if family == "idefics3":
        writer.add_vision_projector_scale_factor(4)
        writer.add_vision_preproc_image_size(4 * image)
    random = np.random.default_rng(0)
    for name, shape in _shapes(family, text_width).items():
        is_norm = len(shape) == 1 and name.endswith(".weight")
        writer.add_tensor(name, random.standard_normal(shape, np.float32) * 0.1 + is_norm)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def write_tiny_vlm(folder, family, **options):
    """The text model's path and its projector's. `options` go to `write_tiny`."""
    folder.mkdir(parents=True, exist_ok=True)
    model = write_tiny(folder / f"{family}.gguf", **_TEXT_MODELS[family] | options)
    width = options.get("width", TEXT_WIDTH)
    return model, write_tiny_projector(folder / f"mmproj-{family}.gguf", family, width)


def zeroed_projector(source, destination):
    """A copy of a projector that takes as long to encode an image, and gives zeros for it."""
    shutil.copyfile(source, destination)
    reader = gguf.GGUFReader(destination, "r+")
    final = [tensor for tensor in reader.tensors if _FINAL_PROJECTION.fullmatch(tensor.name)]
    assert final, f"the final projection of {source} has a name that is not known here"
    for tensor in final:
        tensor.data[...] = 0
    reader.data.flush()
    return destination
