"""Acquires a place, and passes every call on to its SSH service or its console."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any, BinaryIO, Literal
from urllib.parse import parse_qsl, unquote

from edgectx.board.links.labgrid.place import Place
from edgectx.board.links.link import Completed, Connection, Link, OnBytes
from edgectx.board.profile import Profile
from edgectx.util.errors import BoardError, InputError, LinkLostError
from edgectx.util.schema import Checked, validate

# Those that `labgrid-client power` can switch, but for a bare GPIO, which may be anything.
_SWITCHES = {
    *("NetworkPowerPort", "NetworkUSBPowerPort", "NetworkSiSPMPowerPort"),
    *("PDUDaemonPort", "TasmotaPowerPort", "NetworkYKUSHPowerPort"),
}


class _Parameters(Checked):
    coordinator: str | None = None
    use: Literal["ssh", "console"] | None = None


def _endpoint(host: str, port: Any) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


class LabgridLink(Link):
    def __init__(
        self, profile: Profile, password: str | None, direct: Callable[[Profile, str | None], Link]
    ) -> None:
        super().__init__()
        name, _, query = profile.address.partition("://")[2].partition("?")
        if not name.strip("/"):
            raise InputError(f"{profile.address} names no place.", "Write labgrid://PLACE.")
        values = dict(parse_qsl(query, keep_blank_values=True))
        parameters = validate(_Parameters, values, lambda location: f"{location[0]} in the address")
        self._place, self._use = Place(unquote(name.strip("/")), parameters.coordinator), parameters.use
        self._profile, self._password, self._direct = profile, password, direct
        self._opened: Link | None = None
        self._has_switch = False

    def _link_to(self, resources: dict[str, dict[str, Any]]) -> Link:
        ssh, console = resources.get("NetworkService"), resources.get("NetworkSerialPort")
        user, password = self._profile.user, self._password
        if ssh and self._use != "console":
            address = f"ssh://{_endpoint(ssh['address'], ssh.get('port', 22))}"
            user, password = user or ssh["username"], password or ssh.get("password")
        elif console and console.get("port") and self._use != "ssh":
            scheme = "socket" if console.get("protocol") == "raw" else "rfc2217"
            address = f"{scheme}://{_endpoint(console['host'], console['port'])}"
            address += f"?baud={console['speed']}" if "speed" in console else ""
        else:
            raise BoardError(
                f"the place {self._place.name} has no {self._use or 'SSH service or console'} to be had.",
                "Match a NetworkService or a serial port to it, and check its exporter.",
            )
        link = self._direct(self._profile.model_copy(update={"address": address, "user": user}), password)
        link.on_console = lambda line: self.on_console(line)
        return link

    def connect(self) -> None:
        if self._opened is None:
            self._place.acquire()
            resources = self._place.resources()
            link, self._has_switch = self._link_to(resources), bool(_SWITCHES & resources.keys())
            # A lab leaves its idle boards off.
            if self._has_switch:
                self._place.power("on")
            self._opened = link
        self._opened.connect()
        self.details = {"place": self._place.name, **self._opened.details}

    @property
    def _link(self) -> Link:
        if self._opened is None:
            raise LinkLostError(f"the place {self._place.name} is not acquired.", "Repeat the command.")
        return self._opened

    @property
    def bytes_per_s(self) -> float | None:
        return self._link.bytes_per_s

    @property
    def power_switch(self) -> Callable[[], None] | None:
        return (lambda: self._place.power("cycle")) if self._has_switch else None

    def take_panic(self) -> str | None:
        return self._link.take_panic()

    def open_connection(self, host: str, port: int) -> Connection:
        return self._link.open_connection(host, port)

    def run(self, command: str, *, timeout_s: float, secret: str | None = None) -> Completed:
        return self._link.run(command, timeout_s=timeout_s, secret=secret)

    def append(self, source: BinaryIO, path: PurePosixPath, on_bytes: OnBytes) -> None:
        self._link.append(source, path, on_bytes)

    def close(self) -> None:
        opened, self._opened = self._opened, None
        try:
            if opened:
                opened.close()
        finally:
            self._place.release()
