"""Chooses the link that an address calls for."""

import os
import re

from edgectx.errors import InputError
from edgectx.links.link import Link
from edgectx.links.local import LocalLink
from edgectx.links.serial.link import SerialLink
from edgectx.profile import LOCAL, Profile


def _password(profile: Profile) -> str | None:
    name = profile.password_env
    if name is None:
        return None
    if name not in os.environ:
        # People put the password itself here, so only what looks like a variable's name is shown.
        shown = name if re.fullmatch(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+", name) else "that password_env names"
        raise InputError(
            f"the environment variable {shown} is not set.",
            "Export the board's password in it. password_env takes the variable's name, not the password.",
        )
    return os.environ[name]


def make_link(profile: Profile) -> Link:
    """Not yet connected."""
    if profile.address == LOCAL:
        return LocalLink()
    scheme = profile.address.partition("://")[0].lower() if "://" in profile.address else "ssh"
    if scheme == "ssh":
        # paramiko takes a while to import, and a local run needs none of it.
        from edgectx.links.ssh.link import SshLink

        return SshLink(profile, _password(profile))
    if scheme in ("serial", "rfc2217"):
        return SerialLink(profile, _password(profile))
    raise InputError(
        f"edgectx has no {scheme}:// link.",
        "Give local, ssh://user@host, serial:///dev/PORT or rfc2217://host:port.",
    )
