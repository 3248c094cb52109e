"""What the user named is measured as named, or refused."""

from contextlib import closing
from dataclasses import fields, replace

import pytest

import edgectx
from edgectx.checks.needle.scoring import NEEDLE_CONTROL
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.options import LimitOptions
from edgectx.run.request import make_request
from edgectx.search.verdict import derive
from edgectx.store.records import find_record
from edgectx.util.errors import InputError
from edgectx.workflows.rescore import rescore
from tests.support.standin import StandIn
from tests.support.tiny import write_tiny

GATE = {"board": "local", "require": "2k", "max_ttft": "none"}


@pytest.fixture
def gate(tiny):
    with closing(StandIn(tiny)) as server:
        yield lambda **flags: edgectx.measure(
            edgectx.GateOptions(**GATE | {"model": tiny, "board": server.url} | flags)
        )


@pytest.mark.planted("a flag's value comes from a variable that is not set")
def test_no_flag_takes_an_empty_value_but_the_two_texts_that_may_be_absent(tiny):
    for name in {field.name for field in fields(edgectx.GateOptions)} - {"system", "question"}:
        with pytest.raises(InputError, match=f"--{name.replace('_', '-')} is empty"):
            make_request(edgectx.GateOptions(**GATE | {"model": tiny, name: ""}))


@pytest.mark.planted("a limit on quality is given, and its check is not")
@pytest.mark.parametrize(
    "name", ["max_perplexity_ratio", "min_needle_ratio", "min_task_ratio", "min_task_score", "min_case_pass"]
)
def test_a_limit_on_a_check_that_is_not_made_is_refused(gate, name):
    with pytest.raises(InputError, match=f"--{name.replace('_', '-')} needs"):
        gate(checks="none", **{name: 0.99})
    gate(checks="none", run_id="plain")
    with pytest.raises(InputError, match=f"--{name.replace('_', '-')} needs"):
        rescore("plain", LimitOptions(**{name: 0.99}), None)


@pytest.mark.planted("a limit on perplexity is given for a server that has none")
def test_a_limit_on_a_default_check_makes_it_one_that_must_be_measured(gate):
    assert gate().exit_code == 0
    result = gate(max_perplexity_ratio=1.01)
    assert result.exit_code == 3
    assert "perplexity was asked for and can't be measured" in result.error


@pytest.mark.planted("the room that was named for the answer does not fit the model")
def test_only_the_default_room_for_the_answer_shrinks_to_fit(gate, tmp_path):
    model = write_tiny(tmp_path / "short.gguf", claimed=2048)
    sentence = "The river ran past the old mill. "
    (prompt := tmp_path / "prompt.txt").write_text(
        sentence * (1800 * 100 // len(GgufTokenizer(model).encode(sentence * 100)))
    )
    assert gate(model=model, prompt=[prompt], checks="none").exit_code == 0
    with pytest.raises(InputError, match=r"with its answer, prompt.txt needs \d+ tokens"):
        gate(model=model, prompt=[prompt], checks="none", answer_tokens=1024)


@pytest.mark.planted("the baseline was timed on a board that was kept hot")
def test_a_baseline_that_is_slow_by_design_is_refused(gate):
    gate(checks="none", heat_soak="0.1s", run_id="hot")
    with pytest.raises(InputError, match="timed after a longer --heat-soak"):
        gate(checks="none", baseline="hot")


@pytest.mark.planted("a server runs out of memory once, on the needle control")
def test_a_server_that_runs_out_of_memory_on_a_control_fails(gate):
    record = find_record(gate().run_id)
    control = next(sample for sample in record.samples if sample.kind is NEEDLE_CONTROL)
    result = derive(record.run, [replace(control, data={"death": "oom", "detail": "oom"}), *record.samples])
    assert (result.exit_code, result.verdict.limited_by) == (1, ["oom"])
