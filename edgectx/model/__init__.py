"""Models: GGUF facts, tokenizer and template, fetching, converting and quantizing."""
