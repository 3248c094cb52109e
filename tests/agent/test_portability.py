import ast
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import edgectx.agent
from edgectx.agent import lines, prompts


@pytest.mark.parametrize(
    "file", sorted(Path(edgectx.agent.__file__).parent.glob("*.py")), ids=lambda path: path.name
)
def test_the_agent_keeps_to_python_3_9_and_three_packages(file):
    nodes = list(ast.walk(ast.parse(file.read_text(), feature_version=(3, 9))))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    assert {name.partition(".")[0] for name in imported} <= {
        *sys.stdlib_module_names,
        "llama_cpp",
        "numpy",
        "psutil",
    }


@given(st.lists(st.integers(0, 2**31 - 1)))
def test_tokens_come_through_packing_unchanged(tokens):
    assert prompts.unpack(prompts.pack(tokens)) == tokens


@given(st.lists(st.dictionaries(st.text(), st.integers() | st.text())), st.binary(), st.integers(1, 50))
def test_journal_lines_come_through_in_any_pieces_and_after_any_junk(messages, junk, piece):
    stream, decoder = b"".join(map(lines.encode, messages)), lines.Decoder()
    decoder.feed(junk + b"\n")
    assert [
        m for at in range(0, len(stream), piece) for m in decoder.feed(stream[at : at + piece])
    ] == messages
