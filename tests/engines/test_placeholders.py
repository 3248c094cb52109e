"""Engine settings as placeholders in a server's or a program's command line, and tune on those."""

import json
import tomllib

import pytest

from edgectx.engines.server.launch import check_settings, start_command
from tests.support.cli import edgectx, run
from tests.support.system import conda_program
from tests.support.tiny import KV_BYTES_A_TOKEN

KV_LIMIT = "--max-kv", f"{600 * KV_BYTES_A_TOKEN}B"


@pytest.fixture
def program(write_profile):
    def write(flags, binary=None, rest=""):
        binary = binary or conda_program("llama-completion", "llama.cpp")
        line = (
            f"{binary} -m {{model}} -c {{context}} -n {{answer_tokens}} -f {{prompt_file}} --temp 0 -no-cnv"
        )
        keys = f'run = {json.dumps(f"{line} {flags}")}\nkind = "llama-completion"\ncounts = "trust"'
        return "--board", write_profile(f'address = "local"\n[command]\n{keys}\n{rest}')

    return write


def tune(model, *flags, code=0):
    return edgectx("tune", "--model", model, "--max-ttft", "none", "--checks", "none", *flags, code=code)


def test_a_placeholder_is_the_setting_given_or_its_default_as_llama_cpp_spells_it():
    line = (
        "x {threads_batch} {cache_type_v} {flash_attn} {gpu_layers} {rope_scale} {yarn_orig_ctx} ${threads}"
    )
    named = {"threads": 3, "flash_attn": False, "gpu_layers": -1, "rope_scale": 2.5}
    assert start_command(line, named, {}).endswith("; x 3 f16 off 999 2.5 0 ${threads}")


def test_a_placeholder_passes_a_setting_to_an_engine_that_has_no_other_way():
    named = {"threads": 2, "ubatch": 64}
    assert check_settings(named, {}, False, True, {"threads"}) == ["ubatch"]


@pytest.mark.parametrize(
    ("command", "line", "flags", "said"),
    [
        ("run", "-t {threads}", [], "Give --threads, or set threads"),
        ("tune", "-t 1", [], "nothing to vary: the profile's command.run has no placeholder"),
        ("tune", "-t {threads}", ["--threads", "1"], "that your flags leave open"),
        ("tune", "-t {threads}", ["--ubatches", "64,32"], "--ubatches needs {ubatch}"),
    ],
)
def test_a_line_and_flags_that_do_not_go_together_are_refused(tiny, program, command, line, flags, said):
    board = program(line, binary="absent")
    assert said in edgectx(command, "--model", tiny, *board, "--max-ttft", "none", *flags, code=2).stderr


@pytest.mark.slow
def test_tune_finds_a_server_s_most_context_and_the_gate_agrees(tiny, profile):
    line = "-c {context} -ctk {cache_type_k} -ctv {cache_type_v}"
    found = tune(tiny, *profile(line), *KV_LIMIT, "--cache-types", "f16,q8_0", "--json").json
    assert found["max_context"] == 1024
    settings = {"cache_type_k": "q8_0", "cache_type_v": "q8_0"}
    assert tomllib.loads(found["winner"]["profile"])["runtime"] == found["winner"]["runtime"] == settings
    board = profile(line, rest=found["winner"]["profile"])
    flags = ("--require", "1k", "--max-ttft", "none", "--checks", "none", *KV_LIMIT, "--json")
    assert edgectx("gate", "--model", tiny, *board, *flags).json["effective"]["cache_type_v"] == "q8_0"


@pytest.mark.slow
def test_tune_varies_only_what_a_program_s_line_has_a_placeholder_for(tiny, program):
    # The line's own V cache makes 1k fit, which edgectx's default would not.
    board = program("-ctk {cache_type_k} -ctv q4_0 -fa on -t {threads}")
    flags = ("--require", "1k", "--thread-counts", "1", *KV_LIMIT, "--json")
    found = tune(tiny, *board, *flags).json
    assert [(each["runtime"], each["passed"]) for each in found["attempts"]] == [
        ({"cache_type_k": "f16", "threads": 1}, False),
        ({"cache_type_k": "q8_0", "threads": 1}, True),
    ]
    assert found["winner"]["figures"]["kv_bytes"]["value"] == 1024 * KV_BYTES_A_TOKEN * (34 + 18) / 128


@pytest.mark.slow
@pytest.mark.planted("a later flag in the command line overrides a placeholder")
def test_a_placeholder_that_has_no_effect_is_an_error(tiny, program):
    board = program("-t 1 -ub {ubatch} -ub 64")
    assert "ubatch = 512 was asked for" in run(tiny, "1k", *board, code=3).json["error"]
