"""What a board does to a server: it runs out of memory, swaps, heats up, and sets its clock."""

import itertools
import os
import time

import psutil
import pytest

import edgectx
from edgectx.engines.server import supervisor as supervisor
from edgectx.engines.server import thermal as thermal
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.run import steps
from edgectx.util.units import GIB, MIB
from tests.support.cli import edgectx as command
from tests.support.tiny import CHATML, KV_BYTES_A_TOKEN, write_tiny

pytestmark = pytest.mark.slow
SHORT = {"require": 512}


@pytest.fixture
def kernel_file(monkeypatch, tmp_path):
    """Has the real supervisor read one of the kernel's files from where the test can write it."""

    def plant(name, text):
        (file := tmp_path / "kernel").write_text(text)
        script = supervisor._script()
        assert name.encode() in script
        monkeypatch.setattr(supervisor, "_script", lambda: script.replace(name.encode(), bytes(file)))
        return file

    return plant


@pytest.fixture
def measure(tiny, profile):
    def run(*start, lengths="512", binary=None, model=tiny, **options):
        board = profile(*start, binary=binary, rest='counts = "trust"')[1]
        usual = {"lengths": lengths, "checks": "none", "no_refine": True}
        return edgectx.measure(edgectx.Options(model=model, board=board, **usual | options))

    return run


def test_a_kill_with_the_kernel_s_evidence_is_oom_and_earlier_lengths_stand(
    measure, kernel_file, llama_server
):
    counter = kernel_file("/proc/vmstat", "oom_kill 3\n")
    kill = f"[ {{context}} = 512 ] || {{ echo oom_kill 4 >{counter}; kill -9 $$; }}; exec {llama_server}"
    result = measure(lengths="512,1k", binary=kill)
    assert (result.verdict.max_context, result.verdict.limited_by) == (512, ["oom"])
    assert len(result.lengths[1].deaths) == 1


def test_a_jetson_s_nvmap_error_is_a_failed_allocation(measure):
    said = "NvMapMemAllocInternalTagged: 1075072515 error 12"
    result = measure(binary=f"echo {said}; exit 1;")
    assert result.lengths[0].reasons == {"alloc": said}


def test_memory_that_shows_only_in_what_the_system_loses_is_held_against_the_limit(
    measure, kernel_file, llama_server
):
    available = kernel_file("/proc/meminfo", f"MemAvailable: {4 * MIB} kB\n")
    # With no log, nothing shows that it uses no GPU.
    take = f"echo MemAvailable: {MIB} kB >{available}; exec {llama_server} --log-disable"
    row = measure(binary=take, max_memory="2GiB").lengths[0]
    # What it has mapped does not lower the available memory, and comes on top.
    assert (row.failed, row.peak_memory_bytes) == (["memory"], 3 * GIB + row.memory["mapped_weights_bytes"])
    assert row.memory["resident_bytes"] < GIB


def test_a_server_that_swaps_fails_unless_that_is_allowed(gate, kernel_file):
    kernel_file("/proc/$p/status", "VmHWM: 9000 kB\nVmRSS: 9000 kB\nVmSwap: 65536 kB\n")
    assert gate(address="local", options=SHORT).lengths[0].failed == ["swap"]
    allowed = gate(address="local", options=SHORT | {"allow_swap": True}).lengths[0]
    assert allowed.status == "pass"
    assert allowed.peak_memory_bytes - allowed.memory["resident_bytes"] >= 64 * MIB


def test_a_server_whose_process_is_replaced_does_not_pass_on_no_memory(gate, monkeypatch):
    """The process that was found ends once the load has been measured."""
    found, watch = [], supervisor.SupervisorClient.step

    def find(*_):
        found.append(psutil.Popen(["sleep", "60"]))
        return [str(found[-1].pid)]

    def step(self, op, *arguments, **named):
        if op == "watch":
            found[-1].kill()
            found[-1].wait()
        return watch(self, op, *arguments, **named)

    monkeypatch.setattr(supervisor.SupervisorClient, "find_processes", find)
    monkeypatch.setattr(supervisor.SupervisorClient, "step", step)
    assert "others took their place" in gate(address="local", options=SHORT | {"max_memory": "1GiB"}).error


@pytest.mark.parametrize("options", [{"max_ttft": 0.3}, {"stall_timeout": 0.5}], ids=str)
def test_a_silence_in_which_the_link_was_lost_is_not_held_against_the_length(gate, monkeypatch, options):
    def lose_the_link(self):
        self._board.shell.reconnections += any(each["max_tokens"] == 48 for each in gate.requests)

    monkeypatch.setattr(supervisor.SupervisorClient, "renew_if_due", lose_the_link)
    monkeypatch.setattr(steps, "_MAX_LOST_JOBS", 0)
    result = gate(address="local", options=options | {"lengths": "2k"}, then="stall")
    assert (result.exit_code, result.lengths[0].failed, result.lengths[0].deaths) == (3, [], [])


@pytest.fixture
def sensor(tmp_path, monkeypatch):
    monkeypatch.setenv("EDGECTX_SYSTEM_ROOT", str(tmp_path))

    def write(name, value):
        (file := tmp_path / "sys" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "new").write_text(f"{value}\n")
        (tmp_path / "new").replace(file)

    return write


def test_throttling_is_marked_and_an_absent_sensor_is_unknown(gate, sensor):
    assert set(gate(address="local", options=SHORT).lengths[0].conditions.values()) == {None}
    sensor("class/thermal/thermal_zone0/temp", 84000)
    sensor("class/thermal/thermal_zone1/temp", 100000)
    sensor("class/thermal/thermal_zone1/type", "PMIC-Die")
    sensor("devices/platform/soc/soc:firmware/get_throttled", "50005")
    sensor("devices/system/cpu/cpufreq/policy0/scaling_cur_freq", 1500000)
    sensor("devices/system/cpu/cpufreq/policy0/scaling_governor", "ondemand")
    seen = {"highest_temperature_c": 84, "throttled": True, "lowest_clock_mhz": 1500, "governor": "ondemand"}
    assert gate(address="local", options=SHORT).lengths[0].conditions.items() >= seen.items()


def test_cool_to_waits_for_the_sensor_and_needs_one(gate, sensor, monkeypatch):
    options, cool = SHORT | {"cool_to": 50}, thermal.cool
    assert "no temperature sensor" in gate(address="local", options=options).error
    with pytest.raises(edgectx.InputError, match="a bare URL"):
        gate(options=options)
    sensor(zone := "class/thermal/thermal_zone0/temp", 71000)
    monkeypatch.setattr(
        thermal, "cool", lambda *arguments: cool(*arguments[:-1], lambda _: sensor(zone, 48000))
    )
    conditions = gate(address="local", options=options).lengths[0].conditions
    assert conditions["start_temperature_c"] == conditions["highest_temperature_c"] == 48


def test_heat_soak_works_the_server_with_prompts_that_begin_unlike_the_timed_one(gate):
    assert gate(options=SHORT | {"heat_soak": "0.3s"}).exit_code == 0
    texts = [request["messages"][0]["content"] for request in gate.requests]
    openings = [text[:8] for text in texts if "Read the following" in text]
    assert len(set(openings)) == len(openings) > 2


def test_the_load_hook_runs_beside_the_server_and_ends_with_the_job(gate, tmp_path):
    hook = f'[hooks]\nload = "sleep 999 & echo $! >{tmp_path}/pid; wait"'
    assert gate(hook, "local", SHORT).exit_code == 0
    load = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(load) or psutil.Process(load).status() == "zombie"
    assert "not under its load" in gate('[hooks]\nload = "true"', "local", SHORT).error


@pytest.mark.parametrize("requests", ["host", "board"])
def test_a_date_that_jumps_changes_no_duration(gate, monkeypatch, tmp_path, requests):
    hours, now = itertools.count(), time.time
    monkeypatch.setattr(time, "time", lambda: now() + 3600 * next(hours))
    (date := tmp_path / "date").write_text('#!/bin/sh\necho "$$0000"\n')
    date.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    began = time.monotonic()
    row = gate(f'requests = "{requests}"', "local", SHORT, seconds_a_character=4e-4).lengths[0]
    slept_s = 4e-4 * max(len(request["messages"][0]["content"]) for request in gate.requests)
    assert row.status == "pass"
    assert slept_s <= row.ttft_s < time.monotonic() - began


def test_a_started_llama_server_gets_its_settings_and_they_are_read_back(measure, llama_server, tmp_path):
    cpu = min(os.sched_getaffinity(0))
    tell = f"{{ env; grep Cpus_allowed_list /proc/self/status; }} >{tmp_path}/told; exec {llama_server}"
    result = measure("-c 500", binary=tell, threads=1, cpus=str(cpu))
    told = (tmp_path / "told").read_text().splitlines()
    assert {"LC_ALL=C", f"Cpus_allowed_list:\t{cpu}"} <= set(told)
    assert {line for line in told if line.startswith("LLAMA_ARG_")} == {
        "LLAMA_ARG_LOG_VERBOSITY=4",
        "LLAMA_ARG_THREADS=1",
    }
    assert result.effective.items() >= {"context": 512, "threads": 1, "threads_batch": 1}.items()
    row = result.lengths[0]
    assert row.kv_bytes == 512 * KV_BYTES_A_TOKEN
    assert row.memory["anonymous_bytes"] > 0 < row.memory["file_backed_bytes"]
    assert result.board["uptime_s"] > 0 < result.board["memory_available_bytes"]


@pytest.mark.parametrize(
    ("arch", "swa_full"), [("gemma3", "off"), ("gemma3", "on"), ("lfm2", None), ("qwen35", None)]
)
def test_window_and_recurrent_caches_have_the_size_that_the_header_gives(measure, tmp_path, arch, swa_full):
    model = write_tiny(tmp_path / "m.gguf", arch)
    row = measure("-c {context} -np 1", model=model, lengths="2k", swa_full=swa_full, max_kv="1KiB").lengths[
        0
    ]
    assert row.kv_bytes == pytest.approx(row.forecast["kv_bytes"], abs=0.01 * MIB)


def test_a_quantized_v_cache_without_flash_attention_is_refused_before_any_start(measure):
    with pytest.raises(edgectx.InputError, match="needs flash attention"):
        measure(cache_type_v="q8_0", flash_attn="off")


@pytest.mark.parametrize("template", [CHATML, "{{ bos_token }}" + CHATML], ids=["tokenizer's", "both"])
def test_the_server_s_prompt_has_as_many_bos_as_the_agent_s(measure, tmp_path, template):
    model = write_tiny(tmp_path / "m.gguf", template=template)
    (file := tmp_path / "a.txt").write_text("the visitor was in")
    tokenizer = GgufTokenizer(model)
    ours = chat_frame(template, tokenizer).wrap(tokenizer, "the visitor was in\n\nWho?")
    row = measure(model=model, lengths=None, prompt=[file], question="Who?").lengths[0]
    assert (ours.count(tokenizer.bos), row.server["server_tokens"]) == (1, len(ours))


def test_doctor_looks_at_a_server_and_not_for_python(profile, stand_in, write_profile):
    def findings(*board, code):
        found = command("doctor", *board, "--python", "none-here", "--json", code=code).json["findings"]
        return {each["check"]: each["detail"] for each in found}

    assert findings(*profile(), code=0)["server"] == "its program is there, and its port is free"
    assert "no server is ready" in findings(*profile(None), code=3)["server"]
    running = write_profile(f'address = "local"\n[server]\nurl = "{stand_in().url}"\nrequests = "board"')
    found = findings("--board", running, code=0)
    assert (found["server"], found["requests"]) == (
        "openai is running, and serves stand-in",
        "made and timed on the board",
    )
