"""conda-forge's llama-server and Ollama, on boards that have only a small BusyBox."""

import os
import shutil
import signal
import sys
from pathlib import Path

import psutil
import pytest

from edgectx import Options, measure
from tests.support.arithmetic import with_a_dead_layer
from tests.support.busybox import APPLETS
from tests.support.cli import edgectx, finish, run, run_flags, start
from tests.support.system import listening, program, wait_until
from tests.support.tiny import KV_BYTES_A_TOKEN, write_projector, write_tiny
from tests.support.tiny_vision import write_tiny_vlm

KV_LIMIT = ("--max-kv", f"{1400 * KV_BYTES_A_TOKEN}B")


def assert_like_the_agent(outcome):
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (1280, ["kv"])
    assert all(row["kv_bytes"] == length * KV_BYTES_A_TOKEN for length, row in outcome.rows.items())
    top = outcome.rows[1280]
    assert (top["server"]["cached_tokens"], top["cold"]) == (0, True)
    assert top["server"]["server_tokens"] in (None, top["prompt_tokens"])
    assert top["peak_memory_bytes"] > top["kv_bytes"]
    assert len(top["server"]["read"]) == 5


@pytest.mark.slow
def test_over_ssh_a_kv_limit_gives_the_agent_s_verdict(tiny, profile, over_ssh):
    outcome = run(tiny, "1k,2k", *profile(board=over_ssh()), *KV_LIMIT)
    assert_like_the_agent(outcome)
    assert "TTFT timed on the host, over a link with a round trip of" in edgectx("show", "latest").stdout
    assert outcome.json["runtime"]["program"][:4] == "md5:"


@pytest.mark.slow
@pytest.mark.planted("a server is started with a RoPE base that edgectx was not told of")
def test_llama_server_s_listed_tokens_give_a_lower_bound_on_its_divergence(smol, profile, over_ssh):
    board, flags = over_ssh(), ("--checks", "fidelity", "--no-refine")
    found = run(smol, "512", *profile(board=board), *flags).rows[512]["fidelity"]
    assert found["lower_bound"]
    assert 0 < found["kl"] < found["line"]
    wrong = profile("-c {context} --rope-freq-base 20000", board=board)
    assert run(smol, "512", *wrong, *flags, code=1).verdict["limited_by"] == ["fidelity"]


@pytest.mark.slow
@pytest.mark.planted("llama-server is measured without the prompt cache that it ships with")
def test_llama_server_is_measured_as_it_ships_and_its_prompt_cache_is_named(tiny, profile):
    shipped, bounded = (
        run(tiny, "512", *profile(f"-c {{context}} {flags}")) for flags in ("", "--cache-ram 0")
    )
    assert shipped.json["effective"]["slots"] > 1
    assert "may grow to 8192.0 MiB" in shipped.verdict["unchecked"]["prompt cache"]
    assert "prompt cache" not in bounded.verdict["unchecked"]
    assert not shipped.rows[512]["server"]["cached_tokens"]


@pytest.mark.slow
@pytest.mark.planted("a real engine's mapped weights count as free memory")
@pytest.mark.parametrize("engine", ["agent", "server"])
def test_the_weights_that_an_engine_maps_are_not_free(profile, tmp_path, monkeypatch, engine):
    monkeypatch.delenv("EDGECTX_SYSTEM_ROOT")
    model = write_tiny(tmp_path / "m.gguf", padding_rows=200_000)
    memory = run(model, "512", *(profile() if engine == "server" else ())).rows[512]["memory"]
    assert memory["mapped_weights_bytes"] > 0.4 * model.stat().st_size
    assert memory["free_bytes"] == memory["lowest_available_bytes"] - memory["mapped_weights_bytes"]


@pytest.mark.slow
@pytest.mark.parametrize("client", ["nc", "wget"])
def test_over_serial_the_board_makes_the_requests(tiny, profile, start_console, client):
    console = start_console("minimal", tools=f"{APPLETS} {client}".removeprefix("sh "), busybox=True)
    shutil.copy(tiny, console.home)
    outcome = run(
        tiny, "1280,1536", *profile(board=f'address = "{console.address}"\nmodel_path = "~"'), *KV_LIMIT
    )
    assert_like_the_agent(outcome)
    assert outcome.rows[1280]["server"]["timed_on"] == "board"


@pytest.mark.slow
def test_where_ssh_forbids_a_tunnel_the_board_makes_the_requests(tiny, profile, over_ssh):
    board = over_ssh(options=["AllowTcpForwarding=no"])
    assert "has no way to make a request" in run(tiny, "512", *profile(board=board), code=3).json["error"]
    (Path(over_ssh.server.folder).parent / "small/curl").symlink_to(program("curl", "curl"))
    assert run(tiny, "512", *profile(board=board)).rows[512]["server"]["timed_on"] == "board"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "claimed", "reason"),
    [
        ("-c {context} -np 2 --no-kv-unified", 8192, "split across 2 slots"),
        ("-c {context}", 512, "training length"),
    ],
)
def test_a_slot_shorter_than_the_length_fails_it_before_any_prompt(profile, tmp_path, flags, claimed, reason):
    model = write_tiny(tmp_path / "m.gguf", claimed=claimed)
    outcome = run(model, "1k", *profile(flags), "--no-refine", "--beyond-claimed", code=1)
    assert reason in outcome.rows[1024]["reasons"]["truncated"]
    assert outcome.json["cost"]["prefill_tokens"] == 0


@pytest.mark.slow
def test_a_running_server_is_measured_as_it_is_and_left_running(tiny, profile, running, tmp_path):
    process = running(tiny, "-c", "768", "-np", "1")
    outcome = run(tiny, "512,1k", *profile(None), "--threads", "2")
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (768, ["truncated"])
    assert "fixed at 768 tokens" in outcome.verdict["unchecked"]["allocation"]
    assert outcome.verdict["unchecked"].keys() == {"allocation", "settings", "prompt cache"}
    assert outcome.rows[768]["peak_memory_bytes"] == pytest.approx(
        psutil.Process(process.pid).memory_info().rss, rel=0.3
    )
    other = write_tiny(tmp_path / "other.gguf", seed=1)
    assert "which is not the model given" in run(other, "512", *profile(None), code=3).json["error"]
    assert "something already listens" in run(tiny, "512", *profile(), code=3).json["error"]
    assert process.poll() is None


@pytest.mark.slow
def test_a_model_known_only_by_name_is_counted_by_the_server_or_by_a_tokenizer(tiny, running, port):
    running(tiny, "-c", "1024", "-np", "1")
    url = ("--board", f"http://127.0.0.1:{port}/v1")
    for flags in ((), ("--tokenizer", tiny)):
        row = run("the-firmware's", "1k", *url, *flags).rows[1024]
        assert 1024 - 64 - 16 <= row["prompt_tokens"] <= 1024 - 48
    wrong = ("--tokenizer", "hf:HuggingFaceTB/SmolLM2-135M-Instruct")
    assert "would fill its length" in run("the-firmware's", "1k", *url, *wrong, code=3).json["error"]


@pytest.mark.slow
def test_perplexity_and_settings_are_the_agent_s(tiny, profile):
    flags = ("--checks", "perplexity", "--max-control-perplexity", "1e6", "--max-perplexity-ratio", "99")
    flags += ("--cache-type-k", "q8_0", "--ubatch", "128", "--flash-attn", "off")
    theirs, ours = run(tiny, "512", *profile(), *flags), run(tiny, "512", *flags)
    assert theirs.rows[512]["kv_bytes"] == ours.rows[512]["kv_bytes"] < 512 * KV_BYTES_A_TOKEN
    assert theirs.rows[512]["controls"]["perplexity"] == pytest.approx(
        ours.rows[512]["controls"]["perplexity"], rel=0.1
    )
    assert (theirs.json["effective"]["ubatch"], theirs.json["effective"]["flash_attn"]) == (128, False)


@pytest.mark.slow
def test_the_user_s_own_binary_is_sent_and_labelled(tiny, profile, llama_server, over_ssh, tmp_path):
    (tmp_path / "my-server").write_text(f'#!/bin/sh\nexec {llama_server} "$@"\n')
    outcome = run(tiny, "512", *profile(board=over_ssh(), binary="{binary}", rest='binary = "my-server"'))
    assert "not the engine that the firmware ships" in outcome.json["notes"][0]
    assert outcome.json["board"]["staged"]["binary"].startswith(str(over_ssh.server.home))


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["agent", "server"])
def test_a_vision_projector_is_loaded_and_counted(profile, tmp_path, engine):
    model, projector = write_tiny(tmp_path / "m.gguf", "gemma3"), write_projector(tmp_path / "mmproj.gguf")
    board = profile() if engine == "server" else ()
    plain, seeing = run(model, "512", *board), run(model, "512", *board, "--mmproj", projector)
    assert (plain.verdict["text_only"], seeing.verdict["text_only"]) == (True, True)
    assert "no image was timed" in seeing.verdict["unchecked"]["images"]
    before, after = (outcome.rows[512]["memory"] for outcome in (plain, seeing))
    assert after["image_buffer_bytes"] > 2**20
    assert (
        after["peak_bytes"] - before["peak_bytes"]
        > 0.9 * projector.stat().st_size + after["image_buffer_bytes"]
    )
    assert "is not a vision projector" in run(model, "512", *board, "--mmproj", model, code=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "words"),
    [("no-such-server", "not found"), ("sh -c 'kill -ILL $$' #", "built for another CPU")],
)
def test_a_server_that_does_not_start_is_an_error_and_no_verdict(tiny, profile, command, words):
    assert words in run(tiny, "512", *profile(binary=command), code=3).json["error"]


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "name"), [("ulimit -v 4000000", "alloc"), ("kill -9 $$", "crash")])
def test_a_server_s_death_fails_the_length(profile, llama_server, tmp_path, fault, name):
    model = write_tiny(
        tmp_path / "m.gguf", layers=2, width=4, heads=32, kv_heads=32, head_size=128, claimed=2**18
    )
    binary = f"[ {{context}} = 512 ] || {fault}; exec {llama_server}"
    outcome = run(model, "512,128k", *profile(binary=binary, rest='counts = "trust"'), "--no-refine")
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (512, [name])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "asked"), [("", ("--gpu-layers", "99")), ("-ctk q8_0", ("--cache-type-k", "f16"))]
)
def test_a_setting_that_the_server_does_not_run_with_is_an_error(tiny, profile, flags, asked):
    assert (
        "was asked for, and the server runs with"
        in run(tiny, "512", *profile(f"-c 512 {flags}"), *asked, code=3).stderr
    )


@pytest.mark.slow
def test_clean_ends_the_server_of_a_supervisor_that_was_killed(tiny, profile, port, home):
    process = start(*run_flags(tiny, "8k", *(board := profile())))
    assert any("reading the prompt" in line for line in process.stderr)
    process.kill()
    os.kill(int(next(home.glob("edgectx/board/jobs/*/pid")).read_text()), signal.SIGKILL)
    assert listening(port)
    edgectx("clean", *board)


def server_on(port):
    named = (p for p in psutil.process_iter(["name", "cmdline"]) if p.info["name"] == "llama-server")
    return next((p for p in named if str(port) in p.info["cmdline"]), None)


@pytest.mark.slow
@pytest.mark.parametrize("requests", ["host", "board"])
def test_a_killed_host_picks_the_run_up_again(profile, over_ssh, port, tmp_path, requests):
    model = write_tiny(tmp_path / "m.gguf", layers=3, heads=4, kv_heads=4)
    board = profile(board=over_ssh(f"{APPLETS} nc"), rest=f'requests = "{requests}"\ncounts = "trust"')
    flags = run_flags(model, "4k", *board, "--run-id", "a")
    process = start(*flags)
    assert any("reading the prompt" in line for line in process.stderr)
    inbox = next(over_ssh.server.home.glob(".edgectx/jobs/*/inbox"))
    wait_until(lambda: ("-timed-" if requests == "board" else "-watch") in inbox.read_text())
    first = server_on(port).pid
    process.send_signal(signal.SIGKILL)
    finish(process)
    assert server_on(port).pid == first
    row = edgectx(*flags).rows[4096]
    assert (row["status"], row["deaths"], row["server"]["cached_tokens"]) == ("pass", [], 0)


@pytest.mark.slow
def test_an_abandoned_server_ends_with_the_lease_and_holds_the_board_until_then(
    tiny, profile, port, home, monkeypatch
):
    process = start(*run_flags(tiny, "8k", *profile(), "--lease", "10s"))
    assert any("reading the prompt" in line for line in process.stderr)
    process.send_signal(signal.SIGSTOP)
    # With a store of its own, since the first host may have been stopped in mid-write.
    monkeypatch.setenv("EDGECTX_HOME", str(home / "rival"))
    rival = Options(model=tiny, lengths="256", checks="none", workdir=str(home / "edgectx/board"))
    assert "is busy with run" in measure(rival).error
    wait_until(lambda: not listening(port))
    process.send_signal(signal.SIGCONT)
    assert finish(process, 0).verdict["max_context"] == 8192


@pytest.mark.slow
def test_a_run_waits_for_a_server_that_is_slow_to_stop(tiny, profile, over_ssh, tmp_path):
    stopped = tmp_path / "stopped"
    lingers = f"-c {{context}} & trap : TERM; rm -f {stopped}; wait; sleep 2; : >{stopped}"
    run(tiny, "512", *profile(lingers, board=over_ssh()))
    assert stopped.exists()


@pytest.mark.slow
def test_the_gate_passes_ollama_and_catches_its_silent_truncation(tiny, ollama):
    gate = ("gate", "--model", tiny, "--require", "1k")
    whole = edgectx(*gate, *ollama())
    assert (whole.json["effective"]["server"], whole.rows[1024]["kv_bytes"]) == (
        "ollama",
        1024 * KV_BYTES_A_TOKEN,
    )
    # By its own account of its context; by its count alone; and with nothing that it says taken in.
    for rest, reason in (
        ("", "gives a request 512 tokens"),
        ('kind = "openai"', "evaluated 512 of the prompt's"),
        ('kind = "openai"\ncounts = "ignore"', "has no effect on the logits"),
    ):
        assert reason in edgectx(*gate, *ollama("512", rest), code=1).rows[1024]["reasons"]["truncated"]


@pytest.mark.slow
@pytest.mark.planted("Ollama computes something else than the host does")
def test_ollama_s_listed_tokens_are_held_against_the_host(smol, ollama, tmp_path):
    file, flags = tmp_path / "reference", ("--model", smol, "--lengths", "512")
    edgectx("reference", *flags, *ollama(checks="fidelity")[:-1], "--out", file)
    flags += ("--reference", file, "--no-refine")
    found = edgectx("run", *flags, *ollama(checks="perplexity,fidelity"), code=3).rows[512]
    assert "perplexity was asked for" in found["reasons"]["error"]
    assert (found["failed"], found["fidelity"]["lower_bound"]) == ([], True)
    assert 0 < found["fidelity"]["kl"] < 2 * found["fidelity"]["floor"]
    dead = ollama(checks="fidelity", model=with_a_dead_layer(tmp_path, smol, 20, "attention"))
    assert edgectx("run", *flags, *dead, code=1).verdict["limited_by"] == ["fidelity"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("link", ["ssh", "serial"])
def test_the_real_model_s_ttft_is_within_a_tenth_of_the_server_s_own(
    smol, profile, over_ssh, start_console, link
):
    if link == "ssh":
        board = over_ssh()
    else:
        console = start_console("minimal", tools=f"{APPLETS} nc".removeprefix("sh "), busybox=True)
        board = f'address = "{console.address}"'
    board += f'\nmodel_path = "{smol}"'
    row = run(smol, "1k", *profile(board=board, rest='counts = "trust"')).rows[1024]
    print(link, row["ttft_s"], row["server"], row["kv_bytes"], file=sys.stderr)
    assert row["ttft_s"] == pytest.approx(row["server"]["server_ttft_s"], rel=0.1)
    assert row["kv_bytes"] == 1024 * 23040


@pytest.mark.exhaustive
@pytest.mark.timeout(3600)
def test_a_wrong_rope_base_fails_the_real_model_at_4k_and_passes_it_at_1k(smol, profile):
    gate = (
        "gate",
        "--model",
        smol,
        "--max-ttft",
        "none",
        "--json",
        *profile("-c {context} -t 2 --rope-freq-base 10000"),
    )
    row = edgectx(*gate, "--require", "1k").rows[1024]
    print(row["scores"], row["controls"], row["perplexity_ratio"], row["server"], file=sys.stderr)
    failed = edgectx(*gate, "--require", "4k", "--lengths", "4k", code=1)
    print(failed.rows[4096]["reasons"], failed.rows[4096]["server"], file=sys.stderr)
    assert set(failed.verdict["limited_by"]) <= {"perplexity", "needle"}


@pytest.mark.slow
def test_a_key_that_wget_would_show_is_refused_and_curl_is_preferred(
    tiny, stand_in, write_profile, over_ssh, monkeypatch
):
    monkeypatch.setenv("LAB_KEY", "s3cret-k3y")
    url, board = stand_in(key="s3cret-k3y").url, over_ssh(f"{APPLETS} wget")
    server = f'url = "{url}"\nrequests = "board"\napi_key_env = "LAB_KEY"'
    options = Options(
        model=tiny, lengths="512", checks="none", board=write_profile(f"{board}\n[server]\n{server}")
    )
    refused = measure(options)
    assert (refused.exit_code, "would show the API key" in refused.error) == (3, True)
    (Path(over_ssh.server.folder).parent / "small/curl").symlink_to(program("curl", "curl"))
    assert measure(options).exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize("family", ["qwen3vl", "gemma3", "idefics3"])
def test_llama_server_counts_a_frame_as_the_host_does(tmp_path, profile, over_ssh, family):
    model = write_tiny_vlm(tmp_path, family)[0]
    # Every layer of the generated Gemma has a window, so no answer shows that it read the start.
    board = profile(board=over_ssh(), rest='counts = "trust"' if family == "gemma3" else "")
    outcome = run(model, "1k", *board, "--image", "640x480", "--checks", "fidelity")
    row = outcome.rows[1024]
    assert (row["server"]["server_tokens"], row["server"]["cached_tokens"]) == (row["prompt_tokens"], 0)
    assert row["fidelity"]["kl"] < row["fidelity"]["line"]
    assert (row["memory"]["image_buffer_bytes"], outcome.verdict["text_only"]) == (0, False)
