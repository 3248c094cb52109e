"""What is over a limit of docs/limits.md is refused, within a cap on memory and on processor time."""

import json
import os
import resource
import struct
import time

import psutil
import pytest

from edgectx.model.checkpoint import read_config
from edgectx.model.facts import open_model
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting import corpus
from edgectx.prompting.corpus import load_corpus
from edgectx.util.errors import InputError
from edgectx.util.tomlfile import read_toml
from edgectx.workflows.bench.suite import load_suite

MORE_MEMORY_BYTES, MAX_CPU_S = 512 * 2**20, 10
MIN_SUITE = '[boards.a]\nboard = "local"\n[models.m]\nmodel = "m.gguf"\n'


@pytest.fixture(autouse=True)
def capped():
    before, began = resource.getrlimit(resource.RLIMIT_DATA), time.process_time()
    cap = psutil.Process().memory_info().data + MORE_MEMORY_BYTES
    resource.setrlimit(resource.RLIMIT_DATA, (cap, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_DATA, before)
    assert time.process_time() - began < MAX_CPU_S


def tables(axis, count):
    return "".join(f"[{axis}.n{number}]\n" for number in range(count))


TEXTS = {
    "large": (read_toml, "#" * 2**21, "larger than 1 MiB"),
    "arrays": (read_toml, "a = " + "[" * 500_000, "nests more than 16 deep"),
    "tables": (read_toml, "a = " + "{a = " * 17 + "1" + "}" * 17, "nests more than 16 deep"),
    "dotted key": (read_toml, "a." * 400_000 + "a = 1", "nests more than 16 deep"),
    "number": (read_toml, "a = " + "9" * 500_000, "not valid TOML"),
    "jobs": (load_suite, "".join(tables(a, 1000) for a in ("boards", "models", "settings")), "10000 jobs"),
    "rules": (load_suite, MIN_SUITE + "[[rules]]\n" * 50_000, "more than 200 rules"),
    "JSON": (read_config, "[" * 500_000, "is not JSON"),
    "vocabulary": (
        read_config,
        json.dumps({"model_type": "llama", "vocab_size": 10**12}),
        "vocab_size above",
    ),
}


@pytest.mark.parametrize(("read", "text", "message"), TEXTS.values(), ids=TEXTS)
def test_a_text_over_a_limit(tmp_path, read, text, message):
    (tmp_path / "file").write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "file")


def test_a_corpus_over_a_limit(tmp_path, monkeypatch):
    (file := tmp_path / "book.txt").touch()
    os.truncate(file, 2**36)
    for path in (file, tmp_path):
        with pytest.raises(InputError, match="than 64 MiB"):
            load_corpus(path, None)
    monkeypatch.setattr(corpus, "MAX_FILES", 0)
    with pytest.raises(InputError, match="more than 0 files"):
        load_corpus(tmp_path, None)


@pytest.mark.parametrize("filling", [" ", "x"])
def test_a_corpus_with_no_sentence_in_it_takes_no_time_by_its_square(tmp_path, filling):
    (tmp_path / "book.txt").write_text("好" + filling * 2**21 + "。")
    assert "".join(load_corpus(tmp_path / "book.txt", None).sentences(0)).endswith("。\n\n")


def gguf(tensors=0, keys=0, rest=b""):
    return b"GGUF" + struct.pack("<IQQ", 3, tensors, keys) + rest


def array(kind, length):
    return struct.pack("<QIIQ", 0, 9, kind, length)


HEADERS = {
    "keys": gguf(keys=2**20),
    "tensors": gguf(tensors=2**20),
    "string": gguf(keys=1, rest=struct.pack("<Q", 2**33)),
    "array": gguf(keys=1, rest=array(8, 2**40)),
    "nested arrays": gguf(keys=1, rest=array(9, 1) + struct.pack("<IQ", 9, 1) * 5000),
    "short arrays": gguf(keys=2000, rest=(array(0, 1024) + bytes(1024)) * 2000),
    "long tokens": gguf(keys=1, rest=array(8, 2**24) + struct.pack("<Q", 2**30)),
}


@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
def test_a_header_over_a_limit(tmp_path, header):
    (model := tmp_path / "model.gguf").write_bytes(header)
    os.truncate(model, 2**36)
    with pytest.raises(InputError, match="damaged header"):
        open_model(model)


def test_a_model_of_endless_shards_or_from_a_pipe(tmp_path):
    with pytest.raises(InputError, match="more than 1000 shards"):
        open_model(tmp_path / "m-00001-of-99999.gguf")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="is a pipe"):
        open_model(tmp_path / "pipe")


LOOPS = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
DOUBLING = "{% set n = namespace(s='x') %}{% for a in range(40) %}{% set n.s = n.s ~ n.s %}{% endfor %}"


@pytest.mark.parametrize(
    ("template", "message"),
    [
        pytest.param(LOOPS, "runs for more than 3 s", marks=pytest.mark.slow),
        pytest.param("{{ 9 ** (9 ** 9) }}", "runs for more than 3 s", marks=pytest.mark.slow),
        (DOUBLING, "more than 256 MiB"),
        ("{{ 'x' | center(10 ** 10) }}", "more than 256 MiB"),
        ("{{ messages[0].content }}{{ 'x' * 2 ** 21 }}", "prints more than"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "recursion"),
        ("{% include 'model.gguf' %}", "no loader"),
    ],
)
def test_a_chat_template_over_a_limit(tiny, template, message):
    with pytest.raises(InputError, match=message):
        chat_frame(template, GgufTokenizer(tiny))
    assert not [child for child in psutil.Process().children() if "sandbox.py" in " ".join(child.cmdline())]
