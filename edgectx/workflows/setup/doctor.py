"""Finds in seconds what would make a run fail after an hour."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from edgectx.board.profile import Server
from edgectx.board.shell_board import ShellBoard
from edgectx.core.samples import Unmeasured
from edgectx.energy.meter import PowerMeter
from edgectx.engines.llamacpp.engine import TESTED_LLAMA_CPP_PYTHON
from edgectx.engines.llamacpp.smoke import infer, start_engine
from edgectx.engines.server.connect import api_key, make_client
from edgectx.engines.server.host import ServerHost
from edgectx.engines.server.launch import placeholders
from edgectx.engines.server.supervisor import JobDiedError
from edgectx.model.facts import Model
from edgectx.util.errors import BoardError, BusyError, EdgectxError
from edgectx.util.units import GIB, format_size, format_wait

# As /proc/cpuinfo and as llama.cpp name them.
_SPEEDUPS = {
    "asimddp": "DOTPROD",
    "asimdhp": "FP16_VA",
    "i8mm": "MATMUL_INT8",
    "avx2": "AVX2",
    "fma": "FMA",
    "f16c": "F16C",
}


@dataclass(frozen=True)
class Finding:
    check: str
    level: Literal["ok", "warning", "problem"]
    detail: str
    remedy: str | None = None


def unused_features(cpu_features: str, build: str) -> list[str]:
    return [
        name
        for flag, name in _SPEEDUPS.items()
        if flag in cpu_features.split() and f"{name} = 1" not in build
    ]


def _problem(check: str, error: EdgectxError) -> Finding:
    return Finding(check, "problem", error.cause, error.remedy)


def _takes_a_model(board: ShellBoard) -> bool:
    """Whether a run would look for its model on the board, and send it if need be."""
    server = board.profile.server
    if server and "model" not in placeholders(server.start, server.prepare):
        return False
    return bool(board.profile.model_path) or not board.shell.link.shares_files


def _refuses_large_files(board: ShellBoard) -> bool:
    return board.facts.workdir_is_in_ram and not board.profile.allow_ram_workdir


def _work_folder(board: ShellBoard) -> Finding:
    facts, profile = board.facts, board.profile
    sends_program = bool(profile.server and profile.server.binary)
    faults, fatal = [], False
    if facts.workdir_is_in_ram:
        faults.append("is in RAM, so a model there would count against the board's memory")
        sends_model = _takes_a_model(board) and not profile.model_path
        fatal = _refuses_large_files(board) and (sends_model or sends_program)
    if not board.can_execute():
        faults.append("is noexec, so neither `provision`'s engine nor server.binary can run there")
        fatal |= sends_program
    if not faults:
        return Finding("work folder", "ok", f"{facts.workdir}, on {facts.filesystem}")
    detail, remedy = (
        f"{facts.workdir} {' and '.join(faults)}",
        "Set --workdir to a folder on disk, where programs may run.",
    )
    return Finding("work folder", "problem" if fatal else "warning", detail, remedy)


def _disk(board: ShellBoard, model: Model | None) -> Finding:
    free, remedy = board.free_bytes(), "Free some space, or choose another --workdir."
    if free is None:
        return Finding("disk", "warning", "the board does not say how much is free")
    detail = f"{format_size(free)} free"
    if not _takes_a_model(board):
        return Finding("disk", "ok", f"{detail}; no model is sent")
    if model is None or not model.files:
        little = free < GIB // 2 and not board.profile.model_path
        return (
            Finding("disk", "warning", f"only {detail}", remedy) if little else Finding("disk", "ok", detail)
        )
    size = board.stager.bytes_to_send(model.files, board.profile.model_path)
    if size > free:
        return Finding("disk", "problem", f"{detail}, and the model needs {format_size(size)}", remedy)
    if size and _refuses_large_files(board):
        remedy = "Put the model in model_path, or set --workdir to a folder on disk."
        return Finding("disk", "problem", f"the model's {format_size(size)} would be sent into RAM", remedy)
    rate = board.shell.link.bytes_per_s
    wait = f", about {format_wait(size / rate)}" if rate else ""
    return Finding(
        "disk", "ok", f"{detail}; " + (f"{format_size(size)} to send{wait}" if size else "the model is there")
    )


def _memory(board: ShellBoard) -> Finding:
    state = board.facts.state
    if state["memory_available_bytes"] is None:
        return Finding("memory", "warning", "the board has no /proc/meminfo")
    available, total = (format_size(state[f"memory_{name}_bytes"]) for name in ("available", "total"))
    detail = f"{available} of {total} available"
    if not state["swap_total_bytes"]:
        return Finding("memory", "ok", f"{detail}, no swap")
    return Finding(
        "memory",
        "warning",
        f"{detail}, and {format_size(state['swap_total_bytes'])} of swap: a length that swaps fails",
        "Turn swap off if the product has none; use --allow-swap if the product relies on it.",
    )


def _engine(board: ShellBoard) -> Iterator[Finding]:
    try:
        engine = start_engine(board, "doctor")
    except BusyError as busy:
        yield _problem("other jobs", busy)
        return
    except EdgectxError as error:
        yield _problem("engine", error)
        return
    runtime = engine.runtime
    yield Finding("other jobs", "ok", "none")
    versions = ", ".join(
        f"{name.replace('_', '-')} {runtime[name]}"
        for name in ("python", "llama_cpp_python", "numpy", "psutil")
    )
    if runtime["llama_cpp_python"] == TESTED_LLAMA_CPP_PYTHON:
        yield Finding("engine", "ok", versions)
    else:
        yield Finding(
            "engine",
            "warning",
            versions,
            f"edgectx is tested with {TESTED_LLAMA_CPP_PYTHON}, which `provision` installs.",
        )
    try:
        effective = infer(board, engine)
        yield Finding("inference", "ok", f"runs on {effective['backend']}, threads: {effective['threads']}")
    except EdgectxError as error:
        yield _problem("inference", error)
    if not board.facts.cpu_features:
        yield Finding("CPU features", "warning", "the board does not list them, so the build was not checked")
    elif unused := unused_features(board.facts.cpu_features, runtime["build"]):
        yield Finding(
            "CPU features",
            "warning",
            f"the build leaves this CPU's {', '.join(unused)} unused, and may be several times slower for it",
            "Unless the firmware ships this very build: edgectx provision --rebuild",
        )
    else:
        yield Finding("CPU features", "ok", "the build uses what the CPU has")


def _server(board: ShellBoard, server: Server) -> Iterator[Finding]:
    """A server that edgectx starts needs a model, so it is only looked for."""
    try:
        server_host = ServerHost(board, server, api_key(server))
        board.attach(uuid.uuid4().hex[:16], "doctor")
        server_host.supervisor.step("renew")
        yield Finding("other jobs", "ok", "none")
        client = make_client(board, server_host, None, lambda _: None)
        yield Finding("requests", "ok", f"made and timed on the {client.transport.describe()['timed_on']}")
        listed = client.list_models()
        if not server.start:
            client.require_running()
            said = client.identify(listed)
            yield Finding("server", "ok", f"{said['server']} is running, and serves {said['model']}")
        elif listed.status is not None:
            yield Finding("server", "warning", f"{server.url} is in use", "Stop that server in hooks.before.")
        elif server.binary or server_host.program_hash():
            yield Finding("server", "ok", "its program is there, and its port is free")
        else:
            yield Finding("server", "warning", "the program of server.start was not found", "Try it by hand.")
    except BusyError as busy:
        yield _problem("other jobs", busy)
    except JobDiedError as death:
        yield Finding("server", "problem", f"edgectx's job does not run: {death.failure}", "Check the shell.")
    except EdgectxError as error:
        yield _problem("server", error)


def _power(board: ShellBoard) -> Iterator[Finding]:
    with closing(meter := PowerMeter(board)):
        if meter.source:
            idle = meter.idle_watts()
            if isinstance(idle, Unmeasured):
                yield Finding("power", "warning", f"{meter.source}: {idle.reason}")
            else:
                yield Finding("power", "ok", f"{idle:.2f} W now, from {meter.source}")


def examine(
    board: ShellBoard, model: Model | None, look: Callable[[bool], None] = lambda _: None
) -> list[Finding]:
    """`look` is called before the job ends, and is told whether one has run."""
    findings = []
    try:
        board.connect()
        facts = board.facts
        findings.append(
            Finding(
                "board", "ok", f"{facts.identity['hostname']} ({facts.identity['machine']}): {facts.firmware}"
            )
        )
        findings += [_work_folder(board), _memory(board)]
        findings += _server(board, server) if (server := board.profile.server) else _engine(board)
        has_job = any(each.check == "other jobs" and each.level == "ok" for each in findings)
        findings += _power(board) if has_job else ()
        findings.append(_disk(board, model))
        look(has_job)
    except BoardError as error:
        findings.append(_problem("board", error))
    finally:
        board.finish()
    return findings
