"""A server's board, where it has a shell: the way to the server, and what the board shows of it."""

from collections.abc import Callable
from pathlib import PurePosixPath

from edgectx.agent.memory import duplicate_bytes
from edgectx.board.facts import board_path
from edgectx.board.hooks import run_on_board, silenced
from edgectx.board.links.link import Connection, NoTunnelError, quote
from edgectx.board.profile import Server
from edgectx.board.shell_board import ShellBoard
from edgectx.core.sample_data import Json
from edgectx.core.samples import FailureCause
from edgectx.engines import deaths
from edgectx.engines.server import devices, launch, readings
from edgectx.engines.server.from_host import FromHost
from edgectx.engines.server.key import ApiKey
from edgectx.engines.server.on_board import OnBoard
from edgectx.engines.server.reply import Reply
from edgectx.engines.server.request import Endpoint, Transport
from edgectx.engines.server.supervisor import ProcessSnapshot, SupervisorClient
from edgectx.model.facts import Model
from edgectx.util.errors import BoardError, InputError
from edgectx.util.units import KIB

# A process that holds less of the model than this is a proxy or a client, and the server is elsewhere.
_MIN_SHARE_OF_MODEL = 0.5


def _has_tunnel(board: ShellBoard, endpoint: Endpoint) -> bool:
    try:
        board.shell.persist(lambda: board.shell.link.open_connection(endpoint.host, endpoint.port)).close()
    except NoTunnelError:
        return False
    except OSError:
        pass
    return True


def _holds_model(look: ProcessSnapshot, model_bytes: int) -> bool:
    held = max(each.resident + each.swap for each in look.readings) * KIB
    return bool(model_bytes) and held >= model_bytes * _MIN_SHARE_OF_MODEL


def program_hash(board: ShellBoard, command: str) -> str | None:
    """Of the program that the command names, where that is a file on the board."""
    if not (name := launch.program(command)):
        return None
    # The command runs in the home folder.
    word = board_path(name) if "/" in name else quote(name)
    found = f'cd && p=$(command -v {word}) && [ -f "$p" ] && printf "%s\\n%s" "$PWD" "$p"'
    home, _, path = board.shell.run(found).text.partition("\n")
    return board.stager.identify(PurePosixPath(home, path)) if path else None


class ServerHost:
    def __init__(self, board: ShellBoard, server: Server, key: str | None) -> None:
        self.board, self._server, self._key = board, server, key
        self._endpoint = Endpoint.of(server.url)
        self.supervisor = SupervisorClient(
            board, ApiKey(server.api_key_env, key) if key and server.api_key_env else None
        )
        self._reconnections_at_last_tunnel: int | None = None

    @property
    def tunnel_was_cut(self) -> bool:
        """Whether the link has been lost since the last request through it began."""
        return self._reconnections_at_last_tunnel not in (None, self.board.shell.reconnections)

    @property
    def reached_from_host(self) -> bool:
        return self._server.requests != "board" and _has_tunnel(self.board, self._endpoint)

    def transport(self, while_waiting: Callable[[Reply], None]) -> Transport:
        board, endpoint, wanted = self.board, self._endpoint, self._server.requests
        local = board.shell.link.shares_files
        from_host = self.reached_from_host
        if endpoint.secure and not (local and from_host):
            raise InputError(
                "edgectx speaks no TLS on a board or in a tunnel.", "Give the server's http:// port."
            )
        if wanted == "host" and not from_host:
            raise BoardError(f"the link to {board.name} carries no tunnel.", "Leave out server.requests.")
        if not from_host:
            return OnBoard(board, self.supervisor, endpoint)

        def connect(host: str, port: int) -> Connection:
            connection = board.shell.persist(lambda: board.shell.link.open_connection(host, port))
            self._reconnections_at_last_tunnel = board.shell.reconnections
            return connection

        return FromHost(endpoint, self._key, connect, local, while_waiting)

    def program_hash(self) -> str | None:
        return program_hash(self.board, self._server.start or "")

    def prepare(self, command: str) -> None:
        script = self.supervisor.with_key(f"cd && {silenced(command)}")
        run_on_board(self.board.shell, script, "server.prepare", self.board.timeouts.stall_timeout)

    def _why_a_device_may_hold_more(self, look: ProcessSnapshot) -> str | None:
        """For a running server whose log does not say where it computes."""
        if (opened := devices.open_devices(self.board.shell, look.pids)) is None:
            return (
                "the server is another user's, so nothing shows whether it has memory on a GPU or an NPU; "
                "give server.start or server.log, or log in as its user"
            )
        if not opened:
            return None
        return (
            f"the server has {opened[0]} open, and memory on a GPU or an NPU shows only if edgectx starts "
            "it; give server.start"
        )

    def _why_memory_is_unknown(
        self, look: ProcessSnapshot, conditions: Json, model_bytes: int, on_a_gpu: bool | None
    ) -> str | None:
        """`on_a_gpu` is None where the server's log does not say."""
        server = self._server
        if not look.pids:
            return "the server's process was not found; name it in server.process"
        holds_model = _holds_model(look, model_bytes)
        if server.start and (holds_model or on_a_gpu):
            return None
        if server.start:
            # What its processes don't hold, as in a container or on an NPU, shows in what the system loses.
            lost = (conditions["available_before_bytes"] or 0) - (conditions["lowest_available_bytes"] or 0)
            shown = lost + readings.mapped_since_start(conditions) >= model_bytes * _MIN_SHARE_OF_MODEL
            return (
                None if shown and on_a_gpu is None else "the processes of server.start do not hold the model"
            )
        if on_a_gpu:
            return "the server has memory on a GPU, which shows only if edgectx starts it"
        if on_a_gpu is False:
            return None
        if holds_model:
            return self._why_a_device_may_hold_more(look)
        return (
            "nothing shows that the server's process holds the model: it may be a proxy, or keep it on a GPU "
            "or an NPU; give server.start, or server.process and server.log"
        )

    def _duplicate_bytes(self, look: ProcessSnapshot, loaded: Json, model_bytes: int, loading: bool) -> int:
        repacked, path = loaded["repacked_bytes"], loaded["effective"].get("model_path")
        if not repacked or (loading and self._server.start):
            # While loading, every repacked weight is there twice.
            return int(repacked)
        return (
            duplicate_bytes(self.supervisor.mapped_bytes(look.pids, path), model_bytes, repacked)
            if path
            else 0
        )

    def with_figures(self, data: Json, engine: str, loaded: Json, model: Model) -> Json:
        """Adds what the board showed during a step. `loaded` is the load's sample, and may be `data`."""
        look, loading = self.supervisor.look(), data is loaded
        if look.engine != engine:
            return deaths.died(FailureCause.GONE, "the job had ended", {})
        if look.background_load_ended:
            raise BoardError(
                "the load hook ended, so the board was not under its load.",
                "Give a command that stays in the foreground, and runs until it is stopped.",
            )
        # Its successor is not watched, and would seem to take no memory at all.
        if not (loading or look.pids or loaded["memory_unknown"]):
            return deaths.died(
                FailureCause.CRASH, "the server's processes ended, and others took their place", {}
            )
        if not look.readings:
            raise BoardError(f"{self.board.name} kept no readings.", "Check that its disk is not full.")
        conditions = data.get("conditions", {}) | readings.conditions(look.readings)
        conditions |= {"governor": look.governor, "power_mode": look.power_mode}
        model_bytes = sum(file.size for file in model.files)
        if loading:
            gpu_layers = data["effective"]["gpu_layers"]
            # With no layer there, a GPU build still puts the projector and large batches on it.
            on_a_gpu = None if gpu_layers is None else bool(gpu_layers or data["device_bytes"])
            data["memory_unknown"] = self._why_memory_is_unknown(look, conditions, model_bytes, on_a_gpu)
            # An NPU's or a GPU's memory shows only in what the system loses, and only if the start was seen.
            data["device_memory"] = bool(self._server.start) and on_a_gpu is not False
            data["weights_elsewhere"] = data["device_memory"] and not _holds_model(look, model_bytes)
            if data["weights_elsewhere"] and model_bytes and not gpu_layers:
                data["unchecked"]["swap"] = "the model is held outside the processes of server.start"
        else:
            before = ("available_before_bytes", "system_mapped_before_bytes")
            conditions |= {name: loaded["conditions"][name] for name in before}
        data |= {"conditions": conditions, "trace": readings.trace(look.readings)}
        if not loaded["memory_unknown"]:
            duplicate = self._duplicate_bytes(look, loaded, model_bytes, loading)
            data["memory"] = readings.memory(look.readings, duplicate, loaded["image_buffer_bytes"])
            data["memory"] |= {"gpu_pool": pool} if (pool := loaded.get("gpu_pool")) else {}
            if loaded["weights_elsewhere"]:
                # Mapped weights do not lower the available memory, as the kernel could drop them.
                data["memory"]["mapped_since_start_bytes"] = readings.mapped_since_start(conditions)
        return data
