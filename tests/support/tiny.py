"""Random-weight GGUFs that the real engine runs in milliseconds."""

import string

import gguf
import numpy as np

CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
CONTROLS = ["<s>", "</s>", "<|im_start|>", "<|im_end|>"]
WORDS = ["the", "The", "of", "and", "to", "in", "was", "visitor", "that", "our", "we"]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
# Of the default shape, at f16: two layers, K and V, two heads of 32.
KV_BYTES_A_TOKEN = 2 * 2 * 2 * 32 * 2


def _sentencepiece(writer, controls):
    grown = [("▁" + word)[:end] for word in WORDS for end in range(2, len(word) + 2)]
    pieces = list(dict.fromkeys(["▁", *string.ascii_letters, *grown, *SYLLABLES]))
    tokens = ["<unk>", *controls, *(f"<0x{byte:02X}>" for byte in range(256)), *pieces]
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_scores([float(len(token)) for token in tokens])
    writer.add_token_types([2] + [3] * len(controls) + [6] * 256 + [1] * len(pieces))
    return len(tokens)


def _byte_pairs(writer, pre_tokenizer, controls):
    # mtmd puts two newlines, as one token, before SmolVLM's overview of an image.
    pairs = [*SYLLABLES, "ĊĊ"] if pre_tokenizer == "smollm" else SYLLABLES
    tokens = ["<|endoftext|>", *controls, *gguf.vocab.bytes_to_unicode().values(), *pairs]
    writer.add_tokenizer_model("gpt2")
    if pre_tokenizer:
        writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_merges([" ".join(pair) for pair in pairs])
    writer.add_token_types([3] * (1 + len(controls)) + [1] * (256 + len(pairs)))
    return len(tokens)


def _layer_shapes(arch, layer, width, heads, kv_heads, head_size):
    shapes = {"attn_norm": (width,), "ffn_norm": (width,)}
    shapes |= dict.fromkeys(("ffn_gate", "ffn_up", "ffn_down"), (width, width))
    if arch == "lfm2" and layer == 0:
        return shapes | {
            "shortconv.conv": (width, 3),
            "shortconv.in_proj": (3 * width, width),
            "shortconv.out_proj": (width, width),
        }
    if arch == "qwen35":
        shapes["post_attention_norm"] = shapes.pop("ffn_norm")
    if arch == "qwen35" and layer == 0:
        # Two key heads and four value heads, of 32 each.
        shapes |= {
            "attn_qkv": (256, width),
            "attn_gate": (128, width),
            "ssm_conv1d": (256, 4),
            "ssm_norm": (32,),
        }
        shapes |= {"ssm_dt.bias": (4,), "ssm_a": (4,), "ssm_out": (width, 128)}
        return shapes | dict.fromkeys(("ssm_beta", "ssm_alpha"), (4, width))
    # Qwen3.5's queries come with a gate.
    shapes |= {
        "attn_q": (heads * head_size * (2 if arch == "qwen35" else 1), width),
        "attn_output": (width, heads * head_size),
    }
    shapes |= dict.fromkeys(("attn_k", "attn_v"), (kv_heads * head_size, width))
    if arch != "llama":
        shapes |= dict.fromkeys(("attn_q_norm", "attn_k_norm"), (head_size,))
    if arch == "gemma3":
        shapes |= dict.fromkeys(("post_attention_norm", "post_ffw_norm"), (width,))
    return shapes


def write_tiny(
    path,
    arch="llama",
    *,
    claimed=8192,
    layers=2,
    width=64,
    heads=2,
    kv_heads=2,
    head_size=32,
    template=CHATML,
    add_bos=True,
    pre_tokenizer="qwen2",
    controls=CONTROLS,
    deepstack_layers=0,
    shard_tensors=0,
    padding_rows=0,
    fill=None,
    seed=0,
):
    """`padding_rows` widens the feed-forward layers, for a large file. `fill` replaces every weight."""
    writer = gguf.GGUFWriter(path, arch, split_max_tensors=shard_tensors)
    writer.add_context_length(claimed)
    writer.add_block_count(layers)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(width + padding_rows)
    writer.add_head_count(heads)
    writer.add_head_count_kv([0] + [kv_heads] * (layers - 1) if arch == "lfm2" else kv_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_layer_norm_rms_eps(1e-5)
    if arch == "qwen35":
        keys = {"conv_kernel": 4, "inner_size": 128, "state_size": 32, "time_step_rank": 4, "group_count": 2}
        for key, value in keys.items():
            writer.add_uint32(f"qwen35.ssm.{key}", value)
        writer.add_uint32("qwen35.full_attention_interval", 2)
    if arch in ("qwen3vl", "qwen35"):
        writer.add_rope_dimension_sections([head_size // 4, head_size // 8, head_size // 8, 0])
    if arch == "gemma3":
        writer.add_sliding_window(128)
        writer.add_sliding_window_pattern(2)
    if arch == "lfm2":
        writer.add_shortconv_l_cache(3)
    if deepstack_layers:
        writer.add_num_deepstack_layers(deepstack_layers)
    in_pairs = arch.startswith("qwen") or pre_tokenizer == "smollm"
    vocabulary = (
        _byte_pairs(writer, pre_tokenizer, controls) if in_pairs else _sentencepiece(writer, controls)
    )
    writer.add_bos_token_id(1)
    writer.add_eos_token_id(4)
    writer.add_add_bos_token(add_bos)
    if template:
        writer.add_chat_template(template)

    shapes = {
        "token_embd": (vocabulary, width),
        "token_embd_norm" if arch == "lfm2" else "output_norm": (width,),
    }
    for layer in range(layers):
        own = _layer_shapes(arch, layer, width, heads, kv_heads, head_size)
        own |= dict.fromkeys(("ffn_gate", "ffn_up"), (width + padding_rows, width))
        own["ffn_down"] = (width, width + padding_rows)
        shapes |= {f"blk.{layer}.{name}": shape for name, shape in own.items()}
    random = np.random.default_rng(seed)
    for name, shape in shapes.items():
        weights = (
            random.standard_normal(shape, np.float32) * 0.2 if len(shape) > 1 else np.ones(shape, np.float32)
        )
        # A state that fades slowly, so that a wrong one shows.
        weights *= -0.01 if name.endswith("ssm_a") else 1
        name += "" if name.endswith(("ssm_a", ".bias")) else ".weight"
        writer.add_tensor(name, weights if fill is None else np.full_like(weights, fill))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return writer.format_shard_names(path)[0]


def write_emulated_model(path):
    """For the emulated board: 32 KiB of cache a token, with little to compute and little to send."""
    return write_tiny(path, layers=2, width=4, heads=32, kv_heads=32, head_size=128, claimed=2**15)


def write_projector(path, text_width=64, width=512, image=448, patch=14):
    """Of Gemma 3's kind, with one layer: 13 MiB of weights, and a buffer of several MiB for an image."""
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type("gemma3")
    writer.add_vision_image_size(image)
    writer.add_vision_patch_size(patch)
    writer.add_vision_embedding_length(width)
    writer.add_vision_feed_forward_length(3 * width)
    writer.add_vision_projection_dim(text_width)
    writer.add_vision_block_count(1)
    writer.add_vision_head_count(8)
    writer.add_vision_attention_layernorm_eps(1e-6)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    shapes = {
        "v.patch_embd": (width, 3, patch, patch),
        "v.position_embd": ((image // patch) ** 2, width),
        "mm.input_projection": (width, text_width),
        "mm.soft_emb_norm": (width,),
        "v.blk.0.ffn_up": (3 * width, width),
        "v.blk.0.ffn_down": (width, 3 * width),
        **{f"v.blk.0.{name}": (width,) for name in ("ln1", "ln2")},
        **{f"v.blk.0.attn_{name}": (width, width) for name in ("q", "k", "v", "out")},
    }
    random = np.random.default_rng(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", random.standard_normal(shape, np.float32) * 0.1)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
