"""Why a request got no answer: a death that says something about the length, or a fault of the set-up."""

import time

from edgectx.board.profile import Server
from edgectx.board.shell_board import ShellBoard
from edgectx.core.engine import Engine
from edgectx.core.sample_data import Json
from edgectx.core.samples import FailureCause
from edgectx.engines import deaths
from edgectx.engines.server.client import Client, NoAnswerError, PromptRefusedError
from edgectx.engines.server.host import ServerHost
from edgectx.engines.server.reply import Ending
from edgectx.engines.server.supervisor import ProcessSnapshot
from edgectx.util.errors import BoardError

_BY_A_SIGNAL = 128
# As Linux numbers them, whatever the host is.
_SIGNALS = {1: "SIGHUP", 2: "SIGINT", 4: "SIGILL", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 9: "SIGKILL"}
_SIGNALS |= {11: "SIGSEGV", 15: "SIGTERM"}


def process_death(look: ProcessSnapshot, log: str, loading: bool, board: str) -> Json | None:
    """None if the server's processes are all still there."""
    if look.ooms and (look.lost or look.exit_status is not None or loading):
        return deaths.died(FailureCause.OOM, "the kernel killed the server for want of memory", {"log": log})
    if (status := look.exit_status) is None:
        return None
    name = _SIGNALS.get(status - _BY_A_SIGNAL)
    failure = {"status": status, "signal": name, "log": log}
    if name == "SIGILL":
        raise BoardError(
            f"the server on {board} was built for another CPU (illegal instruction).",
            "Use a build for this one.",
        )
    if name == "SIGKILL":
        return deaths.died(FailureCause.KILLED, "killed by SIGKILL, with no sign of OOM", failure)
    if name in deaths.SENT_FROM_OUTSIDE:
        return deaths.died(FailureCause.KILLED, f"killed by {name}", failure)
    if line := deaths.failed_allocation(log):
        return deaths.died(FailureCause.ALLOC, line, failure)
    if loading and not name:
        said = deaths.telling_line(log) or log.strip().rpartition("\n")[2]
        raise BoardError(
            f"the server on {board} ended before it was ready (exit status {status}){said and ': '}{said}.",
            "Try server.start by hand there. It must stay in the foreground.",
        )
    return deaths.died(FailureCause.CRASH, f"the server crashed ({name or f'exit status {status}'})", failure)


def _request_death(fault: NoAnswerError, url: str, loading: bool) -> Json:
    """Where the server is still running, for all that can be seen."""
    reply = fault.reply
    failure = {"status": reply.status, "message": reply.error}
    said = f"HTTP {reply.status}" + (f": {reply.error.rstrip('.')}" if reply.error else "")
    if reply.ending is Ending.STALLED:
        return deaths.died(
            FailureCause.TIMEOUT, f"no progress for {reply.elapsed_s - reply.worked_s:.0f} s", failure
        )
    if line := deaths.failed_allocation(reply.error or ""):
        return deaths.died(FailureCause.ALLOC, line, failure)
    if fault.refused_for_length and not loading:
        return deaths.died(FailureCause.REFUSED, f"the server refused the prompt ({said})", failure)
    if isinstance(fault, PromptRefusedError):
        if reply.status == 200 and not reply.error:
            said = f"an empty answer after {reply.elapsed_s:.2f} s, too soon to have read it"
        detail = f"the server refused the prompt ({said})"
        return deaths.died(FailureCause.REFUSED, detail, failure) | {"unexplained": True}
    if reply.ending is Ending.UNREACHED:
        return deaths.died(FailureCause.CRASH, "the server no longer listens", failure)
    if reply.status and reply.status != 200 and (reply.status < 500 or loading):
        raise BoardError(
            f"the server at {url} refuses the request ({said}).", "Check server.url and server.model."
        )
    broke = (
        f"the server failed ({said})"
        if reply.error or reply.status not in (200, None)
        else "the stream broke off"
    )
    return deaths.died(FailureCause.CRASH, broke, failure)


def after_the_job_died(engine: Engine, board: ShellBoard, failure: Json) -> Json:
    """A board that has rebooted is made ready for the next step."""
    if failure["how"] == "reboot":
        failure |= board.explain_reboot()
        before = engine.runtime
        engine.describe_runtime()
        if engine.runtime != before:
            raise BoardError(f"{board.name} came back with another {before['engine']}.", "Start a new run.")
        engine.stage()
        board.begin_measuring()
    return deaths.explain(failure, "request", board.name, board.facts.cpu_features)


def link_dropped() -> Json:
    """The silence was the link's, and is not held against the length."""
    return deaths.died(FailureCause.GONE, "the link dropped under the request", {})


def explain(
    fault: NoAnswerError,
    server_host: ServerHost | None,
    client: Client,
    server: Server,
    engine: str,
    loading: bool,
) -> Json:
    """`engine` is the step that started or found the server."""
    if server_host is None:
        return _request_death(fault, server.url, loading)
    if fault.reply.ending in (Ending.BROKEN, Ending.UNREACHED):
        # A process's sockets close a moment before it can be seen to have died.
        time.sleep(0.2)
    look = server_host.supervisor.look()
    if look.engine != engine:
        return deaths.died(FailureCause.GONE, "the job had ended", {})
    log = client.scrubbed(server_host.supervisor.log_tail(server.log))
    if death := process_death(look, log, loading, server_host.board.name):
        return death
    if server_host.tunnel_was_cut and fault.reply.ending in (Ending.BROKEN, Ending.STALLED):
        return link_dropped()
    return _request_death(fault, server.url, loading)
