"""Writes a checkpoint's tokenizer into a GGUF."""

import re
from pathlib import Path
from typing import Any

from gguf import GGUFWriter, SpecialVocab, TokenType

from edgectx.model.checkpoint import cannot_convert, read_json

_LLAMA3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# llama.cpp knows pre-tokenizers by name. A wrong one loads, and quietly splits text in the wrong places.
_PRE_TOKENIZERS = {
    ("ByteLevel",): "gpt-2",
    ("Digits", "ByteLevel"): "smollm",
    (_LLAMA3_SPLIT, "ByteLevel"): "llama-bpe",
}


def _pre_tokenizer_name(tokenizer: dict[str, Any]) -> str:
    outer = tokenizer.get("pre_tokenizer") or {}
    stages = outer.get("pretokenizers", [outer])
    shape = tuple(stage.get("pattern", {}).get("Regex", stage.get("type")) for stage in stages)
    adds_space = any(stage.get("add_prefix_space") for stage in stages)
    if shape not in _PRE_TOKENIZERS or adds_space or tokenizer.get("normalizer"):
        raise cannot_convert("splits text in a way that edgectx doesn't know")
    return _PRE_TOKENIZERS[shape]


def _merge_scores(model: dict[str, Any], texts: list[str]) -> list[float]:
    """SentencePiece joins the pair with the highest score, so an earlier merge must score higher."""
    ranks: dict[str, int] = {}
    for rank, merge in enumerate(model["merges"]):
        ranks.setdefault("".join(merge.split(" ") if isinstance(merge, str) else merge), rank)
    return [-float(ranks.get(text, len(model["merges"]))) for text in texts]


def write_vocabulary(writer: GGUFWriter, folder: Path, size: int) -> None:
    if not (folder / "tokenizer.json").exists():
        raise cannot_convert("has no tokenizer.json")
    tokenizer = read_json(folder / "tokenizer.json")
    model = tokenizer["model"]
    if model.get("type") != "BPE":
        raise cannot_convert(f"has a {model.get('type')} tokenizer")
    sentencepiece = bool(model.get("byte_fallback"))

    entries = [(f"[PAD{index}]", TokenType.UNUSED) for index in range(size)]
    for text, index in model["vocab"].items():
        is_byte = sentencepiece and re.fullmatch(r"<0x[0-9A-F]{2}>", text)
        entries[index] = (text, TokenType.BYTE if is_byte else TokenType.NORMAL)
    for added in tokenizer.get("added_tokens", []):
        kind = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
        entries[added["id"]] = (added["content"], kind)
    texts = [text for text, _ in entries]

    writer.add_tokenizer_model("llama" if sentencepiece else "gpt2")
    writer.add_tokenizer_pre("default" if sentencepiece else _pre_tokenizer_name(tokenizer))
    writer.add_token_list(texts)
    writer.add_token_types([kind for _, kind in entries])
    if sentencepiece:
        writer.add_token_scores(_merge_scores(model, texts))
        # Unless told, llama.cpp puts a space before a SentencePiece text.
        config = folder / "tokenizer_config.json"
        if config.exists() and read_json(config).get("add_prefix_space") is False:
            writer.add_add_space_prefix(False)
    SpecialVocab(folder, load_merges=not sentencepiece, n_vocab=size).add_to_gguf(writer, quiet=True)
