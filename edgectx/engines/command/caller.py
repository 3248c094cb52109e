"""One call of the program on the board, which the shell supervisor starts and watches."""

import math
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace

from edgectx.board.links.link import quote
from edgectx.board.profile import Program
from edgectx.board.shell_board import ShellBoard
from edgectx.core.sample_data import Json
from edgectx.core.samples import FailureCause
from edgectx.engines import deaths
from edgectx.engines.command.output import Output, read_output
from edgectx.engines.command.readers import reader_for
from edgectx.engines.server import devices, failures, launch
from edgectx.engines.server.census import server_cpu_usage
from edgectx.engines.server.host import program_hash
from edgectx.engines.server.supervisor import ProcessSnapshot, SupervisorClient
from edgectx.model.facts import Model
from edgectx.util.errors import BoardError
from edgectx.util.units import KIB

# {model} and {context} are filled in as for a server.
_PLACEHOLDER = re.compile(r"(?<!\$)\{(answer_tokens|total_tokens|prompt|prompt_file|report_file)\}")
# /proc/uptime counts hundredths.
TICK_S = 0.01
# Linux's limit for one argument.
_LONGEST_ARGUMENT_BYTES = 128 * KIB - 64
_LOG_BYTES, _ANSWER_BYTES = 8 * KIB, 256 * KIB
_CANNOT_RUN = (126, 127)
_TRIES_FOR_A_LOG = 6
# The supervisor looks only four times a second, so the call notes its own times.
_TIMED = """read began _ </proc/uptime
({run}
) <{stdin} >{folder}/stdout
status=$?; read ended _ </proc/uptime; echo "$began $ended" >{folder}/clock; exit $status"""


def placeholders(program: Program) -> set[str]:
    return launch.placeholders(program.run) | set(_PLACEHOLDER.findall(program.run))


def limits_answer(program: Program) -> bool:
    return bool(placeholders(program) & {"answer_tokens", "total_tokens"})


def of_the_program(reason: str) -> str:
    """A reason from the parts that are shared with the server engine, in the words for a program."""
    return reason.replace("the server", "the program").replace("[server]", "[command]")


class CallFailedError(Exception):
    """`death` is the sample's data. `call` is absent where the program's output was not seen."""

    def __init__(self, death: Json, call: "Call | None" = None) -> None:
        super().__init__(death["detail"])
        self.death, self.call = death, call


@dataclass(frozen=True)
class Call:
    output: Output
    look: ProcessSnapshot
    # From the program's start to its end, by the board's clock.
    wall_s: float
    # True if it was stopped, since no token had come in time.
    too_slow: bool
    # On a Jetson, the pages that its GPU's driver had kept before the call, which the program may be given.
    gpu_pool: Json | None


@dataclass(frozen=True)
class Order:
    prompt: str
    context: int
    prompt_tokens: int
    answer_tokens: int
    timeout_s: float
    # Stop it if it has printed nothing by then.
    first_token_s: float | None = None
    # Set where the call is worth picking up after the host has been away.
    name: str | None = None


class Caller:
    def __init__(self, board: ShellBoard, named: Json) -> None:
        """`named` are the engine settings that the user gave."""
        assert board.profile.command
        self.board, self.program, self._named = board, board.profile.command, named
        self.reader, self.supervisor = reader_for(self.program), SupervisorClient(board, None)

    def program_hash(self) -> str | None:
        return program_hash(self.board, self.program.run)

    def _command(self, order: Order, staged: Mapping[str, str]) -> str:
        """It holds the prompt's path, and never its text."""
        wanted, folder = placeholders(self.program), quote(self.board.job.folder)
        as_argument = "prompt" in wanted
        content = (order.prompt + ("" if as_argument else self.reader.ending)).encode(errors="replace")
        if as_argument and len(content) > _LONGEST_ARGUMENT_BYTES:
            raise BoardError(
                f"the prompt for {order.context} tokens is more than the 128 KiB that an argument can hold.",
                "Pass it as {prompt_file} or on standard input, or give shorter lengths.",
            )
        values = {
            "answer_tokens": str(order.answer_tokens),
            "total_tokens": str(order.prompt_tokens + order.answer_tokens),
            "prompt": '"$edgectx_prompt"',
            "prompt_file": '"$edgectx_file"',
            "report_file": f"{folder}/report",
        }
        lines = [f"edgectx_file={quote(self.board.stager.small_file(content, 'prompts', '.txt'))}"]
        if as_argument:
            # The dot keeps the line ends that a chat template closes with.
            lines += ['edgectx_prompt=$(cat "$edgectx_file" && echo .) || exit 126']
            lines += ["edgectx_prompt=${edgectx_prompt%.}"]
        lines.append(
            _TIMED.format(
                run=_PLACEHOLDER.sub(lambda match: values[match[1]], self.program.run),
                stdin="/dev/null" if wanted & {"prompt", "prompt_file"} else '"$edgectx_file"',
                folder=folder,
            )
        )
        return launch.start_command("\n".join(lines), self._named, {**staged, "context": order.context})

    def _printed(self, order: Order) -> list[str]:
        """The call's clock, standard output, standard error and report."""
        sizes = {"clock": 64, "stdout": 4 * len(order.prompt) + _ANSWER_BYTES}
        sizes |= {"server.log": _LOG_BYTES, "report": _ANSWER_BYTES}
        mark = secrets.token_hex(8)
        reads = "".join(f"tail -c {size} {name}; printf {mark}; " for name, size in sizes.items())
        done = self.board.shell.run(f"cd {quote(self.board.job.folder)} && {{ {reads}}} 2>/dev/null")
        return [*done.stdout.decode(errors="replace").split(mark), *[""] * len(sizes)][: len(sizes)]

    def _death(self, call: Call) -> Json | None:
        output, status, board = call.output, call.look.exit_status, self.board.name
        if status == 0 and not output.fault:
            return None
        last_words = output.log.strip().rpartition("\n")[2][:200].rstrip(".")
        if status in _CANNOT_RUN:
            raise BoardError(f"the program does not start on {board}: {last_words}.", "Check command.run.")
        try:
            death = failures.process_death(call.look, output.log[-3000:], False, board)
        except BoardError as error:
            raise BoardError(of_the_program(error.cause), error.remedy) from error
        assert death
        if death["death"] != FailureCause.CRASH or death["failure"]["signal"]:
            return death | {"detail": of_the_program(death["detail"])}
        if refusal := output.matched.get("too_long"):
            detail = f"the program refused the prompt ({refusal.strip()[:200]})"
            return deaths.died(FailureCause.REFUSED, detail, death["failure"])
        why = output.fault if status == 0 or "error" in output.matched else f"last printed: {last_words}"
        return death | {"detail": f"the program ended with exit status {status}, and {why}"}

    def _invoke(self, order: Order, staged: Mapping[str, str]) -> Call:
        name = order.name or f"call-{secrets.token_hex(4)}"
        bounds = (math.ceil(seconds / TICK_S) for seconds in (order.first_token_s or 0, order.timeout_s))
        pool = devices.gpu_pool(self.board.shell)
        how = self.supervisor.step("invoke", name, self._command(order, staged), *bounds, name=order.name)
        look = self.supervisor.look()
        if how["ending"] != "ended":
            self.supervisor.step("halt")
        if look.engine != name:
            raise CallFailedError(deaths.died(FailureCause.GONE, "the job had ended", {}))
        if look.background_load_ended:
            raise BoardError(
                "the load hook ended, so the board was not under its load.",
                "Give a command that stays in the foreground, and runs until it is stopped.",
            )
        if not look.readings:
            raise BoardError(f"{self.board.name} kept no readings.", "Check that its disk is not full.")
        clock, stdout, stderr, report = self._printed(order)
        times = re.fullmatch(r"(\d+\.\d+) (\d+\.\d+)\s*", clock)
        wall_s = float(times[2]) - float(times[1]) if times else how["ticks"] * TICK_S
        output = read_output(self.reader.patterns, order.prompt, stdout, f"{stderr}\n{report}")
        call = Call(output, look, wall_s, too_slow=how["ending"] == "slow", gpu_pool=pool)
        if how["ending"] == "stalled":
            detail = f"the program had not ended after {wall_s:.0f} s"
            raise CallFailedError(deaths.died(FailureCause.TIMEOUT, detail, {}), call)
        return call

    def _lost_its_log(self, call: Call) -> bool:
        output = call.output
        ended_well = call.look.exit_status == 0 and not output.matched.keys() & {"error", "too_long"}
        return ended_well and self.reader.last_words not in output.log

    def call(self, order: Order, staged: Mapping[str, str]) -> Call:
        """Raises CallFailedError unless the program answered, or was stopped for being too slow."""
        for attempt in range(_TRIES_FOR_A_LOG):
            call = self._invoke(replace(order, name=order.name and f"{order.name}-{attempt}"), staged)
            if not self._lost_its_log(call):
                break
        if not call.too_slow and (death := self._death(call)):
            raise CallFailedError(death, call)
        return call

    def end_census(self) -> Json | None:
        """The program has ended, so its processor time shows as that of the supervisor's children."""
        self.supervisor.step("census", "census-after")
        read = (
            'read pid <pid; cat census-before census-after; grep Cpus_allowed: /dev/null "/proc/$pid/status"'
        )
        text = self.board.shell.run(f"cd {quote(self.board.job.folder)} && {{ {read}; }}").text
        if cpus := self._named.get("cpus"):
            text = re.sub(r"(?<=Cpus_allowed:).*", f" {sum(1 << cpu for cpu in cpus):x}", text)
        return server_cpu_usage(text, re.findall(r"(?m)^/proc/(\d+)/status:", text))


def stage_model(caller: Caller, model: Model) -> dict[str, str]:
    """A model that is no file on the host is a path on the board, and is passed on as it is."""
    is_sent = model.files and "model" in placeholders(caller.program)
    return {"model": caller.board.stage(model.files) if is_sent else model.name}
