"""Resolves an address as `ssh` would, through ~/.ssh/config."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from edgectx.board.links.ssh.config_file import MAX_NESTED, HostConfig, words
from edgectx.util.errors import InputError

_POLICIES = {"accept-new": "accept-new", "no": "any", "off": "any", "false": "any"}
_USUAL_KNOWN_HOSTS = "~/.ssh/known_hosts"


@dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    user: str
    identities: tuple[Path, ...]
    identities_only: bool
    host_key_policy: str
    # The name that known_hosts files have for it.
    known_as: str
    known_hosts: tuple[Path, ...]
    proxy_command: str | None
    jump: "Endpoint | None"

    def __str__(self) -> str:
        return f"{self.user}@{self.host}" + ("" if self.port == 22 else f":{self.port}")


def _config(alias: str, user: str | None, port: int | None) -> HostConfig:
    path = Path.home() / ".ssh" / "config"
    # What the address says comes first and so wins, also in a ProxyCommand's %p and %r.
    given = {name: f'"{value}"' for name, value in (("user", user), ("port", port)) if value}
    config = HostConfig(alias, given)
    try:
        config.read(path)
        config.expanded("%p")
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot use {path}: {error}.", "Correct it: `ssh -G` shows what is wrong."
        ) from error
    return config


def _split(address: str) -> tuple[str | None, str, int | None]:
    bad = InputError(f"{address!r} is not an SSH address.", "Write ssh://user@host or ssh://user@host:port.")
    try:
        parts = urlsplit(address if "://" in address else f"ssh://{address}")
        port = parts.port
    except ValueError as error:
        raise bad from error
    # `hostname` is lower-cased, and Host patterns are not.
    host = parts.netloc.rpartition("@")[2]
    host = (host.rpartition(":")[0] if port is not None else host).strip("[]")
    if not re.fullmatch(r"\w[\w.:%-]*|:[\w.:%]+", host) or parts.path.strip("/") or parts.query:
        raise bad
    return unquote(parts.username) if parts.username else None, host, port


def resolve(
    address: str, user: str | None = None, through: Endpoint | None = None, hops: int = 0
) -> Endpoint:
    if hops > MAX_NESTED:
        raise InputError(f"the ProxyJump of {address} leads back to itself.", "Correct ~/.ssh/config.")
    named_user, alias, named_port = _split(address)
    config = _config(alias, named_user or user, named_port)
    host, port = config.host, config.port
    if through is None and (jump := config.get("proxyjump", "none")).lower() != "none":
        for hop in config.expanded(jump).split(","):
            through = resolve(hop, through=through, hops=hops + 1)
    command = config.lines.get("proxycommand", "none")
    known_hosts = words(config.lines.get("userknownhostsfile", _USUAL_KNOWN_HOSTS))
    return Endpoint(
        host=host,
        port=port,
        user=config.user,
        identities=tuple(map(config.path, config.identity_files)),
        identities_only=config.get("identitiesonly").lower() in ("yes", "true"),
        host_key_policy=_POLICIES.get(config.get("stricthostkeychecking").lower(), "strict"),
        known_as=config.get("hostkeyalias") or (host if port == 22 else f"[{host}]:{port}"),
        known_hosts=(*map(config.path, known_hosts), Path("/etc/ssh/ssh_known_hosts")),
        proxy_command=None if through or command.lower() == "none" else config.expanded(command),
        jump=through,
    )
