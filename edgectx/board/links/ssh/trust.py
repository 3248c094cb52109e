"""The three host-key policies. The user's known_hosts is read, and never written."""

import base64
import fnmatch
from dataclasses import dataclass
from pathlib import Path

import paramiko

from edgectx.board.links.ssh.config import Endpoint
from edgectx.util.errors import BoardError
from edgectx.util.paths import data_dir


@dataclass(frozen=True)
class KnownKey:
    kind: str
    blob: str
    revoked: bool
    file: Path


def _accepted_keys_file() -> Path:
    return data_dir() / "known_hosts"


def _matches(patterns: str, name: str) -> bool:
    # As ssh does, before it hashes a name.
    name = name.lower()
    if patterns.startswith("|1|"):
        try:
            salt = patterns.split("|")[2]
            return len(base64.b64decode(salt)) == 20 and paramiko.HostKeys.hash_host(name, salt) == patterns
        except ValueError:
            return False
    # The brackets in [host]:port are no character class.
    hits = [
        p for p in patterns.split(",") if fnmatch.fnmatch(name, p.lstrip("!").lower().replace("[", "[[]"))
    ]
    return bool(hits) and not any(pattern.startswith("!") for pattern in hits)


def known_keys(endpoint: Endpoint) -> list[KnownKey]:
    """paramiko's own reader knows no wildcards, and gives up on a file with an @revoked line."""
    keys = []
    for file in (*endpoint.known_hosts, _accepted_keys_file()):
        try:
            lines = file.read_text("utf-8-sig", "replace").splitlines()
        except OSError:
            continue
        for fields in (line.split() for line in lines):
            marker = fields.pop(0) if fields and fields[0].startswith(("@", "#")) else None
            if marker in (None, "@revoked") and len(fields) >= 3 and _matches(fields[0], endpoint.known_as):
                keys.append(KnownKey(fields[1], fields[2], marker is not None, file))
    return keys


def verify(endpoint: Endpoint, key: paramiko.PKey, known: list[KnownKey]) -> None:
    same = [entry for entry in known if entry.blob == key.get_base64()]
    if revoked := [entry for entry in same if entry.revoked]:
        raise BoardError(
            f"the host key of {endpoint} is revoked in {revoked[0].file}.", "Give the board a new key."
        )
    if same or endpoint.host_key_policy == "any":
        return
    if others := [entry for entry in known if not entry.revoked]:
        raise BoardError(
            f"the host key of {endpoint} has changed; it is now {key.fingerprint}.",
            f"If the board was flashed, forget the old key: ssh-keygen -f '{others[0].file}' -R "
            f"'{endpoint.known_as}'. For boards that get new keys when flashed, use --host-key any.",
        )
    if endpoint.host_key_policy != "accept-new":
        raise BoardError(
            f"the host key of {endpoint} is unknown: {key.get_name()} {key.fingerprint}.",
            "If that is your board, log in to it once with ssh, or use --host-key accept-new.",
        )
    with _accepted_keys_file().open("a", encoding="utf-8") as file:
        file.write(f"{endpoint.known_as} {key.get_name()} {key.get_base64()}\n")
