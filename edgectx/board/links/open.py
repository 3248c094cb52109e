"""Chooses the link that an address calls for."""

import os
import re

from edgectx.board.links.link import Link
from edgectx.board.links.local import LocalLink
from edgectx.board.links.serial.link import SerialLink
from edgectx.board.profile import LOCAL, Profile
from edgectx.util.errors import InputError


def secret_from(name: str | None, key: str, what: str) -> str | None:
    """`key` is the profile's key that gave the variable's name."""
    if name is None:
        return None
    if name not in os.environ:
        # People put the secret itself here, so only what looks like a variable's name is shown.
        shown = name if re.fullmatch(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+", name) else f"that {key} names"
        raise InputError(
            f"the environment variable {shown} is not set.",
            f"Export the {what} in it. {key} takes the variable's name, not the {what}.",
        )
    return os.environ[name]


def _password(profile: Profile) -> str | None:
    return secret_from(profile.password_env, "password_env", "password")


def _scheme(address: str) -> str:
    return address.partition("://")[0].lower() if "://" in address else "ssh"


def is_labgrid(address: str) -> bool:
    return _scheme(address) == "labgrid"


def make_link(profile: Profile) -> Link:
    """Not yet connected."""
    if is_labgrid(profile.address):
        from edgectx.board.links.labgrid.link import LabgridLink

        return LabgridLink(profile, _password(profile), _direct_link)
    return LocalLink() if profile.address == LOCAL else _direct_link(profile, _password(profile))


def _direct_link(profile: Profile, password: str | None) -> Link:
    scheme = _scheme(profile.address)
    if scheme == "ssh":
        # paramiko takes a while to import, and a local run needs none of it.
        from edgectx.board.links.ssh.link import SshLink

        return SshLink(profile, password)
    if scheme == "adb":
        # adbutils reads it as it is imported.
        port = os.environ.get("ANDROID_ADB_SERVER_PORT", "5037")
        if not (re.fullmatch(r"[0-9]{1,5}", port) and int(port) < 2**16):
            raise InputError(
                f"ANDROID_ADB_SERVER_PORT is {port!r}, which is no port.", "Correct or unset it."
            )
        from edgectx.board.links.adb.link import AdbLink

        return AdbLink(profile.address)
    if scheme in ("serial", "rfc2217", "socket"):
        return SerialLink(profile, password)
    raise InputError(
        f"edgectx has no {scheme}:// link.",
        "Give local, ssh://user@host, adb://SERIAL, serial:///dev/PORT, rfc2217://host:port or labgrid://place.",
    )
