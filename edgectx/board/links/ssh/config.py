"""Resolves an address as `ssh` would, through ~/.ssh/config. paramiko reads neither Include nor ProxyJump."""

import glob
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

import paramiko

from edgectx.util.errors import InputError
from edgectx.util.host import user_name
from edgectx.util.paths import user_path

_DIRECTIVE = re.compile(r"\s*(\w+)(?:\s*=\s*|\s+)(.*?)\s*")
_CONDITION = re.compile(
    r"""#.*|(!?)(?:(all|canonical|final)\b|(\w+)[\s=]*((?:"[^"]*"|'[^']*'|\S)*))""", re.IGNORECASE
)
_KNOWN_CONDITIONS = ("all", "canonical", "final", "exec", "host", "originalhost", "user", "localuser")
_MAX_NESTED = 16
_POLICIES = {"accept-new": "accept-new", "no": "any", "off": "any"}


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


def _file_names(text: str) -> list[str]:
    """Not by shlex, which would eat the backslashes of a Windows path."""
    words = re.findall(r""""([^"]*)"|'([^']*)'|#.*|((?:\\ |\S)+)""", text)
    return [name.replace("\\ ", " ") for name in map("".join, words) if name]


def _match_line(text: str) -> str:
    """Rewrites a Match's conditions in the one form that paramiko reads."""
    conditions = []
    for sign, alone, named, argument in _CONDITION.findall(text):
        name = (alone or named).lower()
        # paramiko takes a condition that it doesn't know as met, and would use another host's settings.
        if (name and name not in _KNOWN_CONDITIONS) or (name == "all" and sign):
            return "Host !*"
        if name not in ("", "all"):
            conditions.append(f"{sign}{name} {argument}")
    return f"Match {' '.join(conditions) or 'all'}"


def _directives(path: Path, alias: str, depth: int = 0) -> list[str]:
    """The file's lines, with each Include that applies to `alias` replaced by what it includes."""
    if depth > _MAX_NESTED:
        raise ValueError(f"{path} includes itself")
    lines, section = [], "Host *"
    for line in path.read_text("utf-8-sig", "replace").splitlines():
        if not (match := _DIRECTIVE.fullmatch(line)):
            continue
        keyword = match[1].lower()
        if keyword == "match":
            line = _match_line(match[2])
        if keyword in ("host", "match"):
            section = line
        if keyword == "userknownhostsfile":
            # paramiko would take the quotes off a name with spaces. A comment after it keeps them on.
            lines.append(f"{line} #")
        elif keyword != "include":
            lines.append(line if keyword.endswith("command") else re.sub(r"\s+#.*", "", line))
        elif "applies" in paramiko.SSHConfig.from_text(f"{section}\napplies yes").lookup(alias):
            for pattern in _file_names(match[2]):
                for name in sorted(glob.glob(str(user_path(pattern, Path.home() / ".ssh")))):
                    lines += [*_directives(Path(name), alias, depth + 1), section]
    return lines


def _options(alias: str, user: str | None, port: int | None) -> paramiko.SSHConfigDict:
    path = Path.home() / ".ssh" / "config"
    try:
        lines = _directives(path, alias) if path.exists() else []
        # What the address says comes first and so wins, also in a ProxyCommand's %p and %r.
        given = [f"{name} {value}" for name, value in (("User", user), ("Port", port)) if value]
        options = paramiko.SSHConfig.from_text("\n".join(given + lines)).lookup(alias)
        int(options.get("port", 22))
    except (OSError, ValueError, KeyError, paramiko.SSHException) as error:
        raise InputError(
            f"cannot use {path}: {error}.", "Correct it, or simplify the entry for this host."
        ) from error
    return options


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
    if hops > _MAX_NESTED:
        raise InputError(f"the ProxyJump of {address} leads back to itself.", "Correct ~/.ssh/config.")
    local_user, (named_user, alias, named_port) = user_name(), _split(address)
    options = _options(alias, named_user or user, named_port)
    host, port = options["hostname"], int(options.get("port", 22))
    if through is None and options.get("proxyjump", "none") != "none":
        for hop in options["proxyjump"].split(","):
            through = resolve(hop.strip(), through=through, hops=hops + 1)
    known_hosts = _file_names(options.get("userknownhostsfile", "~/.ssh/known_hosts"))
    return Endpoint(
        host=host,
        port=port,
        user=options.get("user") or local_user,
        identities=tuple(map(user_path, options.get("identityfile", []))),
        identities_only=options.get("identitiesonly", "no").lower() == "yes",
        host_key_policy=_POLICIES.get(options.get("stricthostkeychecking", "").lower(), "strict"),
        known_as=options.get("hostkeyalias") or (host if port == 22 else f"[{host}]:{port}"),
        known_hosts=(*map(user_path, known_hosts), Path("/etc/ssh/ssh_known_hosts")),
        proxy_command=None if through else options.get("proxycommand"),
        jump=through,
    )
