"""The port itself, opened once: opening or closing it resets many boards."""

import contextlib
import errno
import re
import sys
import time
from collections.abc import Iterator
from typing import Annotated
from urllib.parse import parse_qsl, unquote

import serial
from pydantic import Field

from edgectx.util.errors import BoardError, InputError, LinkLostError, PortBusyError
from edgectx.util.schema import Checked, TimeLimit, validate

_READ_SLICE_S = 0.02
_WRITE_TIMEOUT_S = 60
_BITS_A_BYTE = 10

if sys.platform == "win32":
    _PORT_FAULTS: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    # pyserial lets this one through, as when an adapter is pulled while it is being opened.
    _PORT_FAULTS = (OSError, termios.error)


class _Parameters(Checked):
    baud: Annotated[int, Field(ge=300, le=100_000_000)] = 115200
    dtr: bool | None = None
    rts: bool | None = None
    rtscts: bool = False
    txchunk: Annotated[int, Field(ge=1)] = 16
    txdelay: TimeLimit = None


def _port_name(place: str) -> str:
    """As pyserial has it."""
    scheme, _, name = place.partition("://")
    if scheme.lower() == "serial" and name.strip("/") and "://" not in (device := unquote(name)):
        return device.lstrip("/") if re.fullmatch(r"(?i)/?COM\d+", device) else device
    if (
        scheme.lower() != "serial"
        and (server := re.fullmatch(r"(.+:(\d{1,5}))/?", name))
        and 0 < int(server[2]) < 2**16
    ):
        return (
            f"rfc2217://{server[1]}?ign_set_control"
            if scheme.lower() == "rfc2217"
            else f"socket://{server[1]}"
        )
    raise InputError(
        f"{place} names no port.", "Write serial:///dev/ttyUSB0, serial://COM3 or rfc2217://host:port."
    )


def _why_it_will_not_open(name: str, error: Exception) -> BoardError:
    number = getattr(error, "errno", None)
    if number == errno.EACCES:
        return BoardError(f"you may not open {name}.", "Join its group, usually dialout.")
    # Locked, as by picocom; held, as by screen; and on Windows open anywhere, which is told only in words.
    if number in (errno.EAGAIN, errno.EBUSY) or "PermissionError(" in str(error):
        return PortBusyError(f"{name} is in use by another program.", "Close it, or use --wait 10m.")
    return LinkLostError(f"cannot open {name}: {error}.", "Check the cable and the name.")


class Port:
    def __init__(self, address: str) -> None:
        place, _, query = address.partition("?")
        self.name = _port_name(place)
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
        except (ValueError, NotImplementedError) as error:
            raise InputError(f"cannot set up {self.name}: {error}.", "Check the address.") from error
        except _PORT_FAULTS as error:
            raise _why_it_will_not_open(self.name, error) from error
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
