"""A prompt as text, for an engine that takes no token ids and tokenizes that text again."""

from itertools import groupby

from edgectx.core.prompt import Tokens
from edgectx.model.tokenizer import Tokenizer


def as_text(tokenizer: Tokenizer, tokens: Tokens) -> str:
    """Without the BOS, and the spaces after control tokens, that the tokenizer adds by itself."""
    adds_space = tokenizer.decode(tokenizer.encode("a")) == " a"
    if tokenizer.adds_bos and tokens[0] == tokenizer.bos:
        tokens = tokens[1:]
    runs = (tokenizer.decode(list(run)) for _, run in groupby(tokens, tokenizer.is_control))
    return "".join(run.removeprefix(" ") if adds_space else run for run in runs)


def as_tokens(tokenizer: Tokenizer, text: str) -> Tokens:
    bos = (tokenizer.bos,) if tokenizer.adds_bos and tokenizer.bos is not None else ()
    return bos + tokenizer.encode(text, special=True)


def retokenized(tokenizer: Tokenizer, tokens: Tokens) -> Tokens:
    """It differs from `tokens` where two parts of a prompt were tokenized apart, and merge as text."""
    return as_tokens(tokenizer, as_text(tokenizer, tokens))
