"""Finds the device that an address names among those of the host's adb server."""

import re
from urllib.parse import unquote

from adbutils import AdbClient

from edgectx.util.errors import InputError, LinkLostError

CONNECT_TIMEOUT_S = 15
_NETWORKED = re.compile(r"(\[[^\]]+\]|[^:]+):(\d+)")
_LAST_PORT = 65535
_AUTHORIZE = (
    "Unlock it, and accept its prompt to allow debugging. For a board with no screen, put this host's "
    "~/.android/adbkey.pub in the image's adb_keys."
)
# By the first word of the state that `adb devices` shows.
_NOT_READY = {
    "unauthorized": ("is unauthorized", _AUTHORIZE),
    "authorizing": ("is unauthorized", _AUTHORIZE),
    "offline": (
        "is offline",
        "Plug it in again, or restart its adbd. --wait 2m waits for a board that is booting.",
    ),
    "no": (
        "may not be opened by this user",
        "Add a udev rule for it (Debian's android-sdk-platform-tools-common has many), and join plugdev.",
    ),
}


def serial_in(address: str) -> str:
    """As `adb devices` lists it. Empty for the only device that is attached."""
    serial = unquote(address.partition("://")[2].removesuffix("/"))
    networked = _NETWORKED.fullmatch(serial)
    well_formed = 0 < int(networked[2]) <= _LAST_PORT if networked else ":" not in serial
    if not (well_formed and re.fullmatch(r"[!-~]{0,255}", serial)) or re.search("[/@]", serial):
        raise InputError(
            f"{address} is not an adb address.",
            "Write adb://SERIAL as `adb devices` lists it, adb://HOST:PORT, or adb:// for the only device.",
        )
    return serial


def _states(client: AdbClient) -> dict[str, str]:
    return {device.serial: device.state for device in client.list()}


def _only_device(client: AdbClient) -> str:
    serials: list[str] = [device.serial for device in client.list()]
    if not serials:
        raise LinkLostError("adb sees no device.", "Check the cable, and that USB debugging is on.")
    if len(serials) > 1:
        raise InputError(
            f"adb sees more than one device: {', '.join(sorted(serials))}.",
            f"Name the one to measure, as in --address adb://{min(serials)}",
        )
    return serials[0]


def _dial(client: AdbClient, serial: str) -> None:
    state = _states(client).get(serial)
    if state == "offline":
        # The server would try again by itself, but only seconds later, and not for ever.
        client.disconnect(serial)
    if state in (None, "offline"):
        # A failure shows only in the words of the answer.
        said = client.connect(serial, CONNECT_TIMEOUT_S)
        if serial not in _states(client):
            raise LinkLostError(
                f"adb cannot reach {serial}: {said.rpartition(': ')[2].strip().rstrip('.')}.",
                "Check that adbd listens there. `adb tcpip 5555` makes it listen until the next reboot.",
            )


def ready_device(client: AdbClient, serial: str) -> str:
    """The serial of a device that takes commands. A state that may pass is a LinkLostError."""
    serial = serial or _only_device(client)
    if _NETWORKED.fullmatch(serial):
        _dial(client, serial)
    devices = client.list()
    states = [device.state for device in devices if device.serial == serial]
    if not states:
        others = ", ".join(sorted(device.serial for device in devices)) or "none"
        raise LinkLostError(
            f"adb sees no device {serial}; it sees {others}.",
            "Check the cable and the serial number. For a board on the network, write adb://HOST:5555.",
        )
    if len(states) > 1:
        # Many boards leave the factory with the same one.
        raise InputError(
            f"adb sees more than one device with the serial number {serial}.",
            "Give each board its own, or reach them as adb://HOST:PORT.",
        )
    if states != ["device"]:
        fault, remedy = _NOT_READY.get(states[0], (f"is in the state {states[0]}", "Boot its system."))
        raise LinkLostError(f"the adb device {serial} {fault}.", remedy)
    return serial
