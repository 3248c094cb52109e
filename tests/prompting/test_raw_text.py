import pytest

from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting.raw_text import as_text, as_tokens, retokenized
from tests.support.tiny import CHATML, write_tiny


@pytest.mark.parametrize(("arch", "add_bos"), [("llama", True), ("llama", False), ("qwen3", False)])
def test_a_prompt_comes_back_from_its_text(tmp_path, arch, add_bos):
    tokenizer = GgufTokenizer(write_tiny(tmp_path / "m.gguf", arch, add_bos=add_bos))
    text = "<|im_start|>user\nThe visitor was  naïve, 也.<|im_end|>\n<|im_start|> assistant\n"
    tokens = as_tokens(tokenizer, text)
    assert (tokens[0] == tokenizer.bos, as_text(tokenizer, tokens)) == (add_bos, text)
    framed = chat_frame(CHATML, tokenizer).wrap(tokenizer, "The visitor was Bakelumo.")
    assert retokenized(tokenizer, framed) == framed


def test_parts_that_were_tokenized_apart_merge(tmp_path):
    tokenizer = GgufTokenizer(write_tiny(tmp_path / "m.gguf", "qwen3", add_bos=False))
    apart = tokenizer.encode("b") + tokenizer.encode("a")
    assert retokenized(tokenizer, apart) == tokenizer.encode("ba") != apart
