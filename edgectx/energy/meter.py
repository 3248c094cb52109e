"""Takes a timed step with the power being logged, and adds its energy to the sample."""

import time
from collections.abc import Callable
from statistics import fmean

from edgectx.board.board import Board
from edgectx.board.own_machine import OwnMachine
from edgectx.board.shell_board import ShellBoard
from edgectx.board.system_files import read_system_files
from edgectx.core.sample_data import Json
from edgectx.core.samples import Unmeasured
from edgectx.energy.on_board import BoardLog
from edgectx.energy.on_host import HostLog
from edgectx.energy.readings import Reading, energy_curve, mean_watts
from edgectx.energy.sources import FILES, PMIC_COMMAND, find_source
from edgectx.util.errors import BoardError

_NO_SENSOR = "the board has no power sensor that edgectx can read, and the profile has no hooks.power"
_IDLE_S = 1.5
# For a meter on the host, which may have to connect first.
_FIRST_READING_S = 10.0


def _shell_of(board: Board) -> ShellBoard | None:
    return board if isinstance(board, ShellBoard) and not isinstance(board, OwnMachine) else None


def _open_log(board: Board) -> BoardLog | HostLog | None:
    """The user's own meter comes first, since it sees the whole board."""
    if command := board.profile.hooks.power:
        return HostLog(command)
    if (with_a_shell := _shell_of(board)) is None:
        return None
    files, printed = read_system_files(with_a_shell.shell, FILES, [PMIC_COMMAND])
    source = find_source(files, printed[PMIC_COMMAND])
    return BoardLog(with_a_shell, source) if source else None


class PowerMeter:
    """An engine says when it worked in a step's `timed_at`: its `clock`, and the `prefill` and `decode`."""

    def __init__(self, board: Board | None = None) -> None:
        self._board, self._log = board, _open_log(board) if board else None
        self._idle_w: float | None = None

    @property
    def source(self) -> str | None:
        return self._log.name if self._log else None

    def idle_watts(self) -> float | Unmeasured:
        if (log := self._log) is None:
            return Unmeasured(_NO_SENSOR)
        log.begin(key := f"idle-{time.time_ns()}")
        time.sleep(_IDLE_S)
        give_up = time.monotonic() + (_FIRST_READING_S if log.clock == "host" else 0)
        while isinstance(readings := log.end(key), Unmeasured) and time.monotonic() < give_up:
            time.sleep(0.1)
        if isinstance(readings, Unmeasured):
            return readings
        return (
            round(fmean(each.watts for each in readings), 3) if readings else Unmeasured("it gave no reading")
        )

    def begin(self, *, is_idle: bool, is_needed: bool) -> None:
        """Raises before any timing where a limit on energy could not be held."""
        idle = self.idle_watts() if is_idle else None
        if isinstance(idle, Unmeasured) and is_needed:
            raise BoardError(
                f"an energy limit is set, and {idle.reason}.",
                "Give hooks.power a command that prints a meter's watts, or leave the limit out.",
            )
        self._idle_w = None if isinstance(idle, Unmeasured) else idle

    def close(self) -> None:
        if self._log:
            self._log.close()

    def _board_ahead_s(self) -> float:
        """How far the board's uptime is ahead of the host's clock. The quickest of three looks decides."""
        board = self._board
        assert isinstance(board, ShellBoard)
        looks = []
        for _ in range(3):
            asked = time.monotonic()
            uptime_s, answered = float(board.shell.run("cat /proc/uptime").text.split()[0]), time.monotonic()
            looks.append((answered - asked, uptime_s - (asked + answered) / 2))
        return min(looks)[1]

    def _energy(self, readings: list[Reading], timed_at: Json) -> Json:
        assert self._log
        shift_s = 0.0
        if timed_at["clock"] != self._log.clock:
            shift_s = self._board_ahead_s() * (1 if self._log.clock == "board" else -1)
        energy: Json = {}
        if prefill := timed_at.get("prefill"):
            curve = energy_curve(readings, *(each + shift_s for each in prefill))
            energy |= {"unknown": curve.reason} if isinstance(curve, Unmeasured) else {"curve": curve}
        if decode := timed_at.get("decode"):
            energy["decode_w"] = mean_watts(readings, *(each + shift_s for each in decode))
        return energy

    def around(self, key: str, work: Callable[[], Json]) -> Json:
        if self._log is None:
            return {name: value for name, value in work().items() if name != "timed_at"}
        self._log.begin(key)
        data = work()
        readings, timed_at = self._log.end(key), data.pop("timed_at", None)
        if "death" in data or not timed_at:
            return data
        known = (
            {"unknown": readings.reason}
            if isinstance(readings, Unmeasured)
            else self._energy(readings, timed_at)
        )
        return data | {"energy": {"source": self._log.name, "idle_w": self._idle_w, **known}}
