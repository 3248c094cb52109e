"""The port itself, opened once: opening or closing it resets many boards."""

import contextlib
import time
from collections.abc import Iterator
from typing import Annotated
from urllib.parse import parse_qsl, unquote

import serial
from pydantic import Field

from edgectx.errors import BoardError, InputError, LinkLostError, PortBusyError
from edgectx.schema import Checked, TimeLimit, validate

_READ_SLICE_S = 0.02
_WRITE_TIMEOUT_S = 60
_BITS_A_BYTE = 10


class _Parameters(Checked):
    baud: Annotated[int, Field(ge=300, le=100_000_000)] = 115200
    dtr: bool | None = None
    rts: bool | None = None
    rtscts: bool = False
    txchunk: Annotated[int, Field(ge=1)] = 16
    txdelay: TimeLimit = None


class Port:
    def __init__(self, address: str) -> None:
        place, _, query = address.partition("?")
        scheme, _, name = place.partition("://")
        if not name:
            raise InputError(
                f"{address} names no port.", "Write serial:///dev/ttyUSB0 or rfc2217://host:port."
            )
        names = {"serial": unquote(name), "rfc2217": f"rfc2217://{name}?ign_set_control"}
        self.name = names.get(scheme.lower(), f"socket://{name}")
        values = dict(parse_qsl(query, keep_blank_values=True))
        self._parameters = validate(_Parameters, values, lambda location: f"{location[0]} in the address")
        self._port: serial.Serial | None = None

    @property
    def bytes_per_s(self) -> float:
        parameters = self._parameters
        return 1 / (_BITS_A_BYTE / parameters.baud + (parameters.txdelay or 0) / parameters.txchunk)

    def open(self) -> None:
        if self._port:
            return
        parameters = self._parameters
        try:
            port = serial.serial_for_url(self.name, parameters.baud, timeout=_READ_SLICE_S, do_not_open=True)
            port.rtscts, port.exclusive = parameters.rtscts, True
            if not self.name.startswith("rfc2217://"):
                port.write_timeout = _WRITE_TIMEOUT_S
            if parameters.dtr is not None:
                port.dtr = parameters.dtr
            if parameters.rts is not None:
                port.rts = parameters.rts
            port.open()
        except ValueError as error:
            raise InputError(f"cannot set up {self.name}: {error}.", "Check the address.") from error
        except OSError as error:
            if "Permission denied" in str(error):
                raise BoardError(
                    f"you may not open {self.name}.", "Join its group, usually dialout."
                ) from error
            if "exclusively lock" in str(error):
                raise PortBusyError(
                    f"{self.name} is in use by another program.", "Close it, or use --wait 10m."
                ) from error
            raise LinkLostError(
                f"cannot open {self.name}: {error}.", "Check the cable and the name."
            ) from error
        self._port = port

    def close(self) -> None:
        port, self._port = self._port, None
        if port:
            with contextlib.suppress(OSError):
                port.close()

    @contextlib.contextmanager
    def _opened(self) -> Iterator[serial.Serial]:
        try:
            if self._port is None:
                raise OSError("it is closed")
            yield self._port
        except OSError as error:
            # An adapter that was pulled comes back as a new device.
            self.close()
            raise LinkLostError(f"lost the port {self.name}: {error}.", "Check the cable.") from error

    @property
    def has_news(self) -> bool:
        with self._opened() as port:
            return port.in_waiting > 0

    def read(self) -> bytes:
        """What has arrived, after waiting a moment if nothing has."""
        with self._opened() as port:
            return port.read(port.in_waiting or 1)

    def write(self, data: bytes) -> None:
        delay_s = self._parameters.txdelay
        size = self._parameters.txchunk if delay_s else len(data)
        with self._opened() as port:
            for start in range(0, len(data), size):
                port.write(data[start : start + size])
                if delay_s:
                    # Worked out, since waiting for the port to drain has no time limit.
                    time.sleep(delay_s + size * _BITS_A_BYTE / self._parameters.baud)
