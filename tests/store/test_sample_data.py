"""What the engines write, and what earlier releases stored, has the fields that each kind declares."""

from pathlib import Path
from typing import get_args

import pytest

import edgectx
from edgectx.checks.loaded import KINDS
from edgectx.store.records import find_record

DOCS = Path(__file__).parents[2] / "docs/formats.md"


def fields_of(kind):
    (data,) = get_args(kind.__orig_class__)
    return data.__required_keys__, data.__optional_keys__


def require_declared_fields(name):
    samples = [sample for sample in find_record(name).samples if sample.measured]
    for sample in samples:
        assert fields_of(sample.kind)[0] <= sample.data.keys(), sample.kind
    return {str(sample.kind) for sample in samples}


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("export-*.json")), ids=lambda path: path.stem
)
def test_stored_samples_have_the_declared_fields(file):
    assert require_declared_fields(str(file)) >= {"load", "prefill", "answer"}


@pytest.mark.parametrize(
    ("checks", "kinds"),
    [("perplexity,needle", {"perplexity", "needle_control"}), ("perplexity_curve", {"decoding", "window"})],
)
def test_the_agent_s_samples_have_them(tiny, checks, kinds):
    edgectx.measure(edgectx.Options(model=tiny, lengths="1k", checks=checks, no_refine=True))
    assert require_declared_fields("latest") >= kinds


def test_the_manual_names_every_kind_and_every_declared_field():
    text = DOCS.read_text(encoding="utf-8")
    names = {name for kind in KINDS.values() for keys in ({kind}, *fields_of(kind)) for name in keys}
    assert {name for name in names if f"`{name}`" not in text} == set()
