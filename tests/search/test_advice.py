"""What a verdict says to change, and that following it lifts the verdict."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import edgectx
from edgectx.options import LimitOptions
from edgectx.run.origin import given_flags
from edgectx.search.verdict import derive
from edgectx.store.records import find_record
from edgectx.util.units import MIB
from edgectx.workflows.rescore import rescore
from tests.support import cli, simulated
from tests.support.commands import commands
from tests.support.simulated import Simulated, gate, seconds
from tests.support.tiny import KV_BYTES_A_TOKEN, write_tiny
from tests.support.tiny_vision import write_tiny_vlm

EFFECTIVE = ("cache_type_k", "cache_type_v", "flash_attn", "threads", "threads_batch")


def kv_limit(tokens):
    return f"{tokens * KV_BYTES_A_TOKEN}B"


def measure(model, **flags):
    kind = edgectx.GateOptions if "require" in flags else edgectx.Options
    return edgectx.measure(kind(**{"model": model, "checks": "none", "threads": 1, **flags}))


def follow(advice, *more):
    program, *words = shlex.split(advice["command"])
    assert program == "edgectx"
    return cli.edgectx(*words, *more, "--json").json


def flags_in(advice):
    """As the command reads them."""
    _, name, *words = shlex.split(advice["command"])
    return commands()[name,].make_context(name, words).params


class Llama(Simulated):
    """It reads its settings back, as llama.cpp does."""

    def load(self, step, context):
        loaded = super().load(step, context)
        effective = self.settings.runtime.model_dump(include=set(EFFECTIVE))
        return loaded if "death" in loaded else loaded | {"effective": effective}


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """Its cache is as large as the simulated board's."""
    return write_tiny(
        tmp_path_factory.mktemp("models") / "wide.gguf", layers=32, width=8, head_size=128, claimed=2**15
    )


def advice_of(board, model, **flags):
    return board.measure(model, **{"checks": "none", "lengths": "2k,4k", **flags}).verdict.advice


@pytest.mark.slow
def test_the_command_of_a_failed_gate_runs_as_printed_and_passes(tmp_path):
    model = write_tiny(tmp_path / "it's a $(model).gguf")
    flags = {"board": "local", "max_ttft": "none", "max_kv": 600 * KV_BYTES_A_TOKEN, "system": "Be\n'brief'"}
    result = measure(model, require="1k", run_id="first", **flags)
    assert result.verdict.limited_by == ["kv"]
    (advice,) = result.verdict.advice
    assert advice["text"].startswith("Forecast: a q8_0 KV cache would allow about 1024 tokens")
    winner = edgectx.load_result(follow(advice)["winner"]["run_id"])
    assert (winner.verdict.max_context, winner.verdict.advice) == (1024, [])
    assert (winner.settings["system"], winner.verdict.limits) == (flags["system"], result.verdict.limits)
    assert edgectx.load_result("first").verdict.advice == [advice]


@pytest.mark.slow
def test_following_the_advice_lifts_a_verdict_that_memory_binds_as_far_as_forecast(tmp_path):
    model = write_tiny(tmp_path / "m.gguf", layers=8, width=8, heads=4, kv_heads=4, head_size=128)
    limit = measure(model, lengths="512", ubatch=128).lengths[0].peak_memory_bytes + 2 * MIB
    before = measure(model, lengths="512,768", max_memory=limit, ubatch=128).verdict
    assert (before.max_context, before.limited_by) == (512, ["memory"])
    advice = before.advice[0]
    lengths = [advice["context"], advice["context"] + 512]
    after = measure(model, lengths=lengths, max_memory=limit, ubatch=128, **advice["settings"]).verdict
    assert 512 < after.max_context == pytest.approx(advice["context"], abs=256)


@pytest.mark.slow
def test_the_command_of_a_run_finds_the_context_that_was_forecast(tiny):
    verdict = measure(tiny, lengths="512,1k", max_kv=kv_limit(768)).verdict
    assert (verdict.max_context, [each["context"] for each in verdict.advice]) == (768, [1280, 2560])
    winner = follow(verdict.advice[0])["winner"]
    assert edgectx.load_result(winner["run_id"]).verdict.max_context == 1280


@pytest.mark.slow
def test_smaller_images_are_advised_only_for_a_projector_that_scales_them(tmp_path):
    def texts(family):
        model, projector = write_tiny_vlm(tmp_path, family)
        flags = {"mmproj": projector, "image": ["1024x1024"], "lengths": "2k", "no_refine": True}
        return " ".join(each["text"] for each in measure(model, max_ttft="1ms", **flags).verdict.advice)

    assert "scaling each image down to" in texts("qwen3vl")
    assert "scaling each image" not in texts("gemma3")


@pytest.mark.slow
def test_weights_that_leave_no_room_call_for_a_smaller_quantization(tmp_path):
    model = write_tiny(tmp_path / "m.gguf", width=256, padding_rows=8000)
    verdict = measure(model, lengths="512", max_memory="85MiB", ubatch=64).verdict
    assert verdict.max_context is None
    first = verdict.advice[0]
    assert (first["quant"], first["command"]) == ("Q8_0", None)
    assert first["text"].endswith("give such a file to `edgectx tune` as --other-model.")
    record = find_record("latest")
    converted = replace(record.run, flags=record.run.flags | {"model": ["hf:org/repo"], "quant": ["F16"]})
    assert flags_in(derive(converted, record.samples).verdict.advice[0])["quant"] == "Q8_0"


@pytest.mark.slow
def test_a_rescored_run_is_advised_under_its_new_limits(tiny):
    measure(tiny, lengths="512,1k", cold=True, max_kv="1GiB")
    advice = rescore("latest", LimitOptions(max_kv=kv_limit(768)), None).verdict.advice[0]
    assert (advice["context"], flags_in(advice)["max_kv"]) == (1280, kv_limit(768))


@pytest.mark.parametrize("death", ["oom", "alloc", "swap"])
def test_a_board_that_runs_out_is_forecast_from_the_length_that_worked(wide, death):
    first, second = advice_of(Llama(**{death: 3072}), wide)
    assert "q8_0 KV cache would allow at least" in first["text"]
    assert 1.7 * 2816 < first["context"] < 1.9 * 2816 < second["context"]


def test_where_even_the_shortest_length_runs_out_only_a_large_saving_is_advised(tmp_path):
    advice = advice_of(Llama(oom=0), write_tiny(tmp_path / "m.gguf", width=256, padding_rows=8000))
    assert [(each["quant"], each["context"]) for each in advice] == [("Q8_0", None), ("Q4_0", None)]


def test_a_floor_on_free_memory_is_forecast_like_a_limit_on_the_peak(wide):
    most = simulated.peak_bytes(3072, 3072)
    by_peak, by_free = (
        advice_of(Llama(), wide, **limit) for limit in ({"max_memory": most}, {"min_free": 4096 * MIB - most})
    )
    assert by_free[0]["context"] == pytest.approx(by_peak[0]["context"], rel=0.1)


def test_a_change_that_another_limit_would_undo_is_not_advised(wide):
    limits = {"max_kv": simulated.kv_bytes(2048), "max_ttft": seconds(2100)}
    assert advice_of(Llama(), wide, **limits) == []
    # A quantized cache is slower, and would use this room up.
    assert advice_of(Llama(), wide, **limits | {"max_ttft": seconds(3072)}) == []
    first = advice_of(Llama(), wide, **limits | {"max_ttft": 3 * seconds(3072)})[0]
    assert "up to 3072 tokens" in first["text"]


def test_a_gate_that_no_change_can_pass_is_told_how_far_it_would_get(wide):
    flags = {"require": "16k", "checks": "none", "max_kv": simulated.kv_bytes(2048)}
    advice = gate(Llama(), wide, **flags).verdict.advice
    assert "about 7168 tokens, short of the 16384 required" in advice[-1]["text"]
    assert "--require" not in advice[-1]["command"]


def test_ttft_is_lifted_by_idle_cores_or_else_by_a_smaller_model(wide, tmp_path):
    flags = {"checks": "none", "lengths": "2k,4k", "max_ttft": seconds(2048), "threads": 2}
    (advice,) = Llama().measure(wide, **flags, export=(file := tmp_path / "run.json")).verdict.advice
    assert (advice["command"], advice["context"]) == (None, 3584)
    assert advice["text"].startswith("Forecast: a model of half the size would allow up to 3584 tokens")
    record = find_record(str(file))
    on_four_cores = replace(record.run, runtime={"cores": 4, "cpus": [0, 1, 2, 3]})
    (advice,) = derive(on_four_cores, record.samples).verdict.advice
    assert (advice["context"], flags_in(advice)["threads"]) == (3584, 4)


@pytest.mark.parametrize(
    ("board", "flags", "words"),
    [
        (Llama(), {"max_ttft": 25, "cache_type_k": "q8_0"}, "an f16 KV cache may let"),
        (Llama(rivalry=(0.5,)), {"max_ttft": 25}, "stopping the other processes"),
        (Llama(needle=3072), {"checks": "needle", "cache_type_k": "q4_0"}, "a q8_0 KV cache may let"),
    ],
)
def test_a_cause_with_no_figure_is_named_without_one(wide, board, flags, words):
    first = advice_of(board, wide, **flags)[0]
    assert words in first["text"]
    assert first["context"] is None


@pytest.mark.parametrize(
    ("board", "flags"),
    [
        (Llama(), {}),
        (Llama(crash=3072), {}),
        (Llama(needle=3072), {"checks": "needle"}),
        # An engine that is not llama.cpp may have no such settings.
        (Simulated(), {"max_kv": simulated.kv_bytes(2048)}),
    ],
)
def test_nothing_is_said_without_a_ground(wide, board, flags):
    assert advice_of(board, wide, **flags) == []


def test_a_claim_that_binds_calls_for_yarn_unless_the_model_is_scaled_already(tmp_path):
    model = write_tiny(tmp_path / "m.gguf", claimed=2048)
    file = tmp_path / "run.json"
    assert advice_of(Llama(), model, lengths="2k", export=file) == []
    record = find_record(str(file))

    def with_keys(keys):
        header = record.run.header | {"metadata": record.run.header["metadata"] | keys}
        return derive(replace(record.run, header=header), record.samples).verdict.advice

    (advice,) = with_keys({"llama.rope.freq_base": 1e4})
    assert "YaRN at a scale of 2 would allow up to 4096 tokens" in advice["text"]
    assert "--lengths 2048,4096" in advice["command"]
    assert advice["command"].endswith("--rope-scaling yarn --rope-scale 2")
    assert flags_in(advice)["rope_scale"] == 2
    assert with_keys({"llama.rope.freq_base": 1e4, "llama.rope.scaling.factor": 4.0}) == []


def test_a_server_gets_a_command_only_where_its_line_has_the_placeholders(wide, tmp_path):
    advice_of(Llama(), wide, max_kv=simulated.kv_bytes(2048), export=(file := tmp_path / "run.json"))
    record = find_record(str(file))
    samples = [
        replace(
            each, data=each.data | {"effective": each.data.get("effective", {}) | {"server": "llama-server"}}
        )
        for each in record.samples
    ]
    served = replace(record.run, plan=replace(record.run.plan, engine="server"))
    first = derive(served, samples).verdict.advice[0]
    assert first["command"] is None
    assert "put {cache_type_k} and {cache_type_v} in the profile's command line" in first["text"]
    placed = replace(served, placeholders=["cache_type_k", "cache_type_v"])
    first = derive(placed, samples).verdict.advice[0]
    assert first["command"].startswith("edgectx run ")
    assert flags_in(first)["cache_type_v"] == "q8_0"


def test_a_flag_that_may_hold_a_secret_is_neither_stored_nor_printed(wide, tmp_path):
    flags = {"max_kv": simulated.kv_bytes(2048), "python": "env TOKEN=hunter2 python3"}
    advice = advice_of(Llama(), wide, **flags, export=(file := tmp_path / "run.json"))
    assert [each["command"] for each in advice] == [None, None]
    assert "hunter2" not in file.read_text()


def test_values_from_python_become_words_that_the_command_line_takes():
    values = {"lengths": [512, "1k"], "max_memory": 2**30, "mmap": False, "cold": True, "gpu_layers": 0}
    options = edgectx.Options(model=Path("m.gguf"), image=[Path("a.png"), "8x8"], run_id="one", **values)
    assert given_flags(options) == {
        "model": ["m.gguf"],
        "board": ["local"],
        "image": ["a.png", "8x8"],
        "lengths": ["512,1k"],
        "max_memory": ["1073741824B"],
        "mmap": ["off"],
        "cold": [],
        "gpu_layers": ["0"],
    }


def test_a_run_that_was_stored_without_its_flags_and_header_opens_with_no_advice():
    file = Path(__file__).parents[1] / "store/export-2.json"
    assert "flags" not in json.loads(file.read_text())["run"]
    assert edgectx.load_result(str(file)).verdict.advice == []
