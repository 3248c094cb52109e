"""RoPE scaling: the claimed length, what the engine is seen to apply, and the reference."""

import pytest

import edgectx
from edgectx.agent import ropelog
from edgectx.core.settings import Runtime
from edgectx.model.facts import Model
from edgectx.model.rope import claimed_length, refuse_idle_scaling
from edgectx.util.errors import InputError
from tests.support import cli
from tests.support.faults import faulty_python
from tests.support.tiny import write_tiny

YARN = {"rope_scaling": "yarn", "rope_scale": 2}
YARN_FLAGS = "--rope-scaling", "yarn", "--rope-scale", "2"
OWN_YARN = {"type": "yarn", "factor": 4.0, "original_context_length": 2048}
OWN_LINEAR = {"type": "linear", "factor": 4.0}


def model_with(scaling):
    keys = {"context_length": 8192} | {f"rope.scaling.{key}": value for key, value in scaling.items()}
    return Model("m", (), {"general.architecture": "llama"} | {f"llama.{k}": v for k, v in keys.items()})


@pytest.fixture
def short(tmp_path):
    return write_tiny(tmp_path / "short.gguf", claimed=512)


@pytest.mark.parametrize(
    ("header", "settings", "claimed"),
    [
        ({}, {}, 8192),
        ({}, {"rope_scale": 1.5}, 12288),
        ({}, YARN, 16384),
        ({}, YARN | {"yarn_orig_ctx": "2k"}, 4096),
        (OWN_YARN, {}, 8192),
        (OWN_YARN, {"rope_scale": 8}, 16384),
        (OWN_YARN, {"rope_scaling": "none"}, 2048),
        (OWN_LINEAR, {"rope_scale": 4}, 8192),
        (OWN_LINEAR, {"rope_scale": 8}, 16384),
        # LongRoPE's factors are tensors, which no setting turns off.
        ({"original_context_length": 2048}, {"rope_scaling": "none"}, 8192),
    ],
)
def test_the_claim_follows_the_scale_and_counts_the_model_s_own_once(header, settings, claimed):
    refuse_idle_scaling(model_with(header), Runtime(**settings))
    assert claimed_length(model_with(header), Runtime(**settings)) == claimed


@pytest.mark.parametrize(
    ("header", "settings", "said"),
    [
        ({}, {"rope_scaling": "none", "rope_scale": 2}, "would be ignored"),
        ({"type": "none"}, {"rope_scale": 2}, "turns RoPE scaling off"),
        ({}, {"rope_scale": 2, "yarn_orig_ctx": 4096}, "needs --rope-scaling yarn"),
        ({}, {"rope_scaling": "yarn"}, "Add --rope-scale"),
    ],
)
def test_a_setting_that_llama_cpp_would_ignore_is_refused(header, settings, said):
    with pytest.raises(InputError, match=said):
        refuse_idle_scaling(model_with(header), Runtime(**settings))


@pytest.mark.planted("a model without RoPE is given a scale, which the engine logs and never uses")
def test_a_scale_does_not_hold_for_a_model_without_rope():
    log = "print_info: rope type             = {}\nllama_context: freq_scale    = 0.333333\n"
    assert ropelog.contradiction({"rope_scale": 3}, ropelog.settings(log.format(0))) is None
    assert "runs with 1" in ropelog.contradiction({"rope_scale": 3}, ropelog.settings(log.format(-1)))


def test_a_profile_s_stretch_is_read_back_and_takes_the_verdict_beyond_the_header(short, write_profile):
    runtime = 'threads = 1\nrope_scaling = "YaRN"\nrope_scale = 3\nyarn_orig_ctx = 256'
    board = write_profile(f'address = "local"\n[runtime]\n{runtime}')
    result = edgectx.measure(edgectx.Options(model=short, board=board, lengths="1k", checks="none"))
    assert (result.verdict.max_context, result.verdict.claimed_context) == (768, 768)
    assert [result.effective[name] for name in ropelog.SETTINGS] == ["yarn", 3, 256]
    assert "raises the claim from 512 to 768" in result.verdict.warnings[0]


def overriding(folder, **fields):
    """A Python whose engine is made with these parameters, whatever was asked for."""
    startup = f"""
        make = llama_cpp.llama_init_from_model
        def other(model, params):
            for name, value in {fields}.items():
                setattr(params, name, value)
            return make(model, params)
        llama_cpp.llama_init_from_model = other
    """
    return faulty_python(folder, startup=startup)


@pytest.mark.planted("the board's engine ignores the RoPE scale")
def test_an_engine_that_ignores_the_scale_gives_no_verdict(short, tmp_path):
    python = overriding(tmp_path, rope_freq_scale=0.0)
    outcome = cli.run(short, "1k", *YARN_FLAGS, "--threads", "1", "--python", python, code=3)
    assert "a RoPE scale of 2 was asked for, and the engine runs with 1" in outcome.json["error"]


@pytest.mark.slow
@pytest.mark.planted("the board's engine scales linearly where YaRN was asked for")
def test_fidelity_holds_the_board_against_a_stretched_reference(short, tmp_path):
    flags = ("--model", short, "--lengths", "1k", "--checks", "fidelity", *YARN_FLAGS)
    cli.edgectx("reference", *flags, "--out", file := tmp_path / "reference.json")
    run = ("run", *flags, "--no-refine", "--threads", "1", "--reference", file, "--json")
    assert cli.edgectx(*run).verdict["max_context"] == 1024
    linear = cli.edgectx(*run, "--python", overriding(tmp_path, rope_scaling_type=1), code=1)
    assert linear.verdict["limited_by"] == ["fidelity"]
    assert "another rope_scale" in cli.edgectx(*run, "--rope-scale", "4", code=2).stderr


@pytest.mark.slow
@pytest.mark.planted("llama-server's own command line sets another RoPE scale, or another method")
def test_the_agent_s_yarn_is_llama_server_s(tiny, profile, tmp_path):
    flags = (
        "--model",
        tiny,
        "--lengths",
        "512",
        "--checks",
        "fidelity",
        *YARN_FLAGS,
        "--yarn-orig-ctx",
        "4k",
    )
    line = (
        "-c {context} --rope-scaling {rope_scaling} --rope-scale {rope_scale} --yarn-orig-ctx {yarn_orig_ctx}"
    )
    cli.edgectx("reference", *flags, *profile(line), "--out", file := tmp_path / "reference.json")
    run = ("run", *flags, "--no-refine", "--reference", file, "--json")
    assert cli.edgectx(*run, *profile(line)).json["effective"]["rope_scale"] == 2
    assert cli.edgectx(*run, *profile("-c {context} --rope-scaling linear"), code=1).verdict[
        "limited_by"
    ] == ["fidelity"]
    assert "runs with 4" in cli.edgectx(*run, *profile("-c {context} --rope-scale 4"), code=3).json["error"]
