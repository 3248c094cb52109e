"""Memory that a GPU holds outside the engine's process is counted."""

import mmap

import psutil
import pytest

import edgectx
from edgectx.agent import gpu_pool
from edgectx.engines.llamacpp.engine import AgentEngine
from edgectx.util.units import GIB, MIB


@pytest.fixture
def jetson(home):
    """Gives the made-up /sys nvmap's driver, and its pool if the user is to see that."""

    def plant(pool_bytes):
        (home / gpu_pool.DRIVER[1:]).mkdir(parents=True)
        if pool_bytes is not None:
            (pages := home / gpu_pool.POOL_PAGES[1:]).parent.mkdir(parents=True)
            pages.write_text(f"{pool_bytes // mmap.PAGESIZE}\n")

    return plant


@pytest.mark.slow
@pytest.mark.planted("a Jetson's GPU takes its memory from the driver's pool of freed pages")
def test_a_server_s_peak_includes_the_pool(started_gate, jetson):
    jetson(64 * GIB)
    result = started_gate({"require": 512, "max_memory": "32GiB"})
    assert (result.exit_code, result.verdict.limited_by) == (1, ["memory"])
    assert "GPU memory" not in result.verdict.unchecked


@pytest.mark.slow
def test_a_pool_that_can_t_be_read_is_taken_to_be_full_and_is_named(started_gate, jetson):
    jetson(None)
    result = started_gate({"require": 512})
    assert result.lengths[0].memory["gpu_pool"] == {
        "bytes": psutil.virtual_memory().total // 8,
        "assumed": True,
    }
    assert "only root can read" in result.verdict.unchecked["GPU memory"]


def test_an_older_jetson_tells_its_pool_to_anyone():
    told = gpu_pool.pool("MemTotal:  4000000 kB\nNvMapMemFree:   2048 kB\n", "", 4096)
    assert told == {"bytes": 2 * MIB, "assumed": False}


@pytest.mark.slow
@pytest.mark.planted("a Jetson's GPU takes the agent's memory from the driver's pool of freed pages")
def test_the_agent_s_peak_includes_the_pool_only_with_gpu_layers(tiny, jetson, monkeypatch):
    jetson(64 * GIB)
    options = {"model": tiny, "lengths": "256", "checks": "none", "threads": 1, "max_memory": "32GiB"}
    assert edgectx.measure(edgectx.Options(**options)).exit_code == 0
    ask, mmaps = AgentEngine._ask, []

    def with_a_gpu(self, step, op, arguments):
        data = ask(self, step, op, arguments)
        if op == "load":
            mmaps.append(arguments()["settings"]["mmap"])
            data["effective"]["gpu_layers"] = 3
        return data | ({"gpu_offload": True} if op == "describe" else {})

    monkeypatch.setattr(AgentEngine, "_ask", with_a_gpu)
    result = edgectx.measure(edgectx.Options(**options, gpu_layers=-1))
    assert (result.exit_code, result.verdict.limited_by) == (1, ["memory"])
    # Whether to map the weights is left to llama.cpp, which does so where there is no integrated GPU.
    assert set(mmaps) == {None}


@pytest.mark.slow
@pytest.mark.planted("a server with no layer on the GPU has buffers there, in the GPU's own memory")
def test_buffers_that_only_the_log_shows_count(tiny, profile):
    told = "sched_reserve: CUDA0 compute buffer size = 65536.00 MiB"
    # The log is read once the server is ready, so this line comes last.
    board = profile(
        "-c {context} 2>>$(echo edgectx/board/jobs/*/server.log)",
        rest=f"prepare = 'echo {told} | tee -a edgectx/board/jobs/*/server.log'",
    )[1]
    result = edgectx.measure(
        edgectx.Options(
            model=tiny, board=board, lengths="512", checks="none", max_memory="32GiB", no_refine=True
        )
    )
    assert (result.exit_code, result.verdict.limited_by, result.effective["gpu_layers"]) == (1, ["memory"], 0)
