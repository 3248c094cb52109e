import time
from pathlib import Path

import pytest

from edgectx import GateOptions, InputError, Options
from edgectx.workflows.bench.jobs import blamed_on, make_order
from edgectx.workflows.bench.session import deadline_at
from edgectx.workflows.bench.suite import load_suite

EXAMPLE = Path(__file__).parents[3] / "docs/examples/suite.toml"
LEAST = '[boards.a]\nboard = "local"\n[models.m]\nmodel = "m.gguf"\n'


def orders(path):
    found = {}
    for job in load_suite(path).jobs:
        with blamed_on(job):
            found[job.name] = job.excluded or make_order(job, "b")
    return found


def test_the_example_makes_the_jobs_that_it_describes():
    jobs = orders(EXAMPLE)
    assert len(jobs) == 8
    assert jobs["pi5-a/small/q8"] == "a quantized cache is too slow on this CPU"
    assert [jobs[f"pi5-a/{model}/f16"].required for model in ("small", "large")] == [4096, 2048]
    gate, run = jobs["pi5-a/small/f16"].options, jobs["orin/large/q8"].options
    assert (type(gate), gate.max_ttft, gate.run_id) == (GateOptions, "60s", "b/pi5-a/small/f16")
    assert (type(run), run.max_ttft, run.cache_type_v) == (Options, "10s", "q8_0")
    assert (run.board, run.model) == ("jetson-orin-nano", str(EXAMPLE.parent / "models/large-Q4_0.gguf"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LEAST + 'max_tft = "3s"', "models.m.max_tft is not a known key.\nDid you mean max_ttft"),
        (LEAST + "min_free = 512", "512 is not a size"),
        (LEAST + 'threads = "many"', "threads can't be 'many'"),
        (LEAST + 'max_ttft = "soon"', "a/m: max_ttft: 'soon' is not a time"),
        (LEAST + 'require = "4k"', "a/m: a gate needs a TTFT limit"),
        (LEAST + 'require = "2k"\nlengths = "4k"', "a/m: a gate needs a TTFT limit"),
        (LEAST + 'password = "hunter2"', "holds a password"),
        (LEAST + '[[rules]]\nboards = "b"\nrequire = "4k"', "'b' matches none of the boards"),
        (LEAST + '[[rules]]\nboard = "a"\nexclude = true', "write boards"),
        (LEAST + "[[rules]]\nexclude = true", "leaves nothing to measure"),
        (LEAST + '[boards."a/b"]\nboard = "local"', "is not a name"),
        (LEAST + "[boards.b]", "boards.b names no board"),
        (LEAST + "[models.n]", "models.n names no model"),
        ('[boards.a]\nboard = "local"', "models is missing"),
        ('dedline = "6h"\n' + LEAST, "Did you mean deadline"),
    ],
)
def test_a_fault_in_a_suite_is_named(write_profile, text, message):
    with pytest.raises(InputError, match=message):
        orders(write_profile(text))


def test_a_later_rule_can_bring_a_job_back(write_profile):
    rules = '[[rules]]\nexclude = true\n[[rules]]\nmodels = ["m"]\nexclude = false\n'
    jobs = load_suite(write_profile(LEAST + '[models.n]\nmodel = "n.gguf"\n' + rules)).jobs
    assert [job.excluded for job in jobs] == [None, "excluded by the suite"]


def test_a_deadline_is_a_duration_or_the_next_such_hour():
    assert deadline_at("2h") - time.time() == pytest.approx(7200, abs=5)
    a_minute_ago = time.strftime("%H:%M", time.localtime(time.time() - 60))
    assert deadline_at(a_minute_ago) - time.time() == pytest.approx(24 * 3600, abs=3700)
    with pytest.raises(InputError, match="not a deadline"):
        deadline_at("25:00")


def test_a_suite_s_keys_may_have_any_case_and_its_names_keep_theirs(tmp_path):
    text = '[Boards.Pi5]\nBoard = "local"\n[MODELS."千问"]\nModel = "模型.GGUF"'
    text += '\n[[Rules]]\nBoards = "Pi*"\nMax-KV = "1MiB"'
    (file := tmp_path / "suite.toml").write_text(text, encoding="utf-16", newline="\r\n")
    (job,) = load_suite(file).jobs
    assert job.name == "Pi5/千问"
    assert job.values == {"board": "local", "model": str(tmp_path / "模型.GGUF"), "max_kv": "1MiB"}
