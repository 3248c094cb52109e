"""A board's profile: how to reach it, how its firmware runs the engine, and what it must achieve."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from edgectx.core.settings import Runtime
from edgectx.metrics.limits import Limits
from edgectx.metrics.registry import LIMITS
from edgectx.util.errors import InputError
from edgectx.util.paths import shipped_dir, user_path
from edgectx.util.schema import Checked, Lowered, suggestion, validate
from edgectx.util.tomlfile import Table, fold_keys, read_toml

LOCAL = "local"
Text = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]


def is_url(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def is_loopback(address: str) -> bool:
    """True for an address on this machine. It may still be a tunnel to another."""
    host = urlsplit(address).hostname or ""
    return address == LOCAL or host in ("localhost", "::1") or host.startswith("127.")


def _checked_url(url: str) -> str:
    parts = urlsplit(url)
    if "@" in parts.netloc or parts.query:
        raise ValueError("a URL may hold no user, key or query, which would be stored; use api_key_env")
    if not (is_url(url) and parts.hostname and parts.port != 0 and re.fullmatch(r"[!-\[\]-~]+", url)):
        raise ValueError(f"{url!r} is not a URL such as http://127.0.0.1:8080/v1")
    return url


def _checked_command(command: str) -> str:
    if "\xa0" in command:
        raise ValueError("it has a no-break space, as pasted text may, which no shell takes for a space")
    return command


Command = Annotated[Text, AfterValidator(_checked_command)]


class Hooks(Checked):
    """Shell commands. `power_cycle` and `power` run on the host, and the others on the board."""

    power_cycle: Command | None = None
    # Prints the watts that a meter reads.
    power: Command | None = None
    before: Command | None = None
    after: Command | None = None
    load: Command | None = None


class Server(Checked):
    """The firmware's own server, to be tested in place of the agent."""

    # As the board sees it.
    url: Annotated[str, AfterValidator(_checked_url)]
    start: Command | None = None
    # Run on the board each time that a started server has come up.
    prepare: Command | None = None
    binary: Text | None = None
    # The name that the server knows the model by.
    model: Text | None = None
    api_key_env: Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")] | None = None
    # Of a server that is already running: the name of its process, and its log.
    process: Text | None = None
    log: Text | None = None
    kind: Annotated[Literal["llama-server", "ollama", "openai"] | None, Lowered] = None
    requests: Annotated[Literal["board", "host"] | None, Lowered] = None
    prompt_cache: bool = True
    counts: Annotated[Literal["verify", "trust", "ignore"], Lowered] = "verify"


def _checked_address(address: str) -> str:
    # Else "Local" would be dialled as a host.
    return LOCAL if address.strip().lower() == LOCAL else address.strip()


class Profile(Checked):
    address: Annotated[Text, AfterValidator(_checked_address)]
    description: str | None = None
    # Said with each run, where the settings come from documentation alone.
    tried_on_hardware: bool = True
    identity: Text | None = None
    host_key: Annotated[Literal["strict", "accept-new", "any"] | None, Lowered] = None
    user: Text | None = None
    password_env: Text | None = None
    python: Text | None = None
    workdir: Text | None = None
    allow_ram_workdir: bool = False
    model_path: Text | None = None
    firmware_command: Command | None = None
    runtime: Runtime = Runtime()
    limits: Limits = Limits()
    hooks: Hooks = Hooks()
    server: Server | None = None


def shipped_profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_dir("boards").glob("*.toml"))}


def _read_profile(file: Path) -> Table:
    values = fold_keys(read_toml(file), file)
    if "password" in values:
        raise InputError(f"{file} holds a password.", "Put it in a variable, and name that in password_env.")
    if isinstance(identity := values.get("identity"), str):
        values["identity"] = str(user_path(identity, file.parent))
    return {
        key: fold_keys(value, file) if isinstance(value, dict) else value for key, value in values.items()
    }


def _profile_file(board: str) -> Path | None:
    if board.lower() == LOCAL or "://" in board:
        return None
    shipped, path = shipped_profiles(), user_path(board)
    if path.is_file():
        return path
    if board.lower() in shipped:
        return shipped[board.lower()]
    if path.suffix.lower() == ".toml" or len(path.parts) > 1:
        raise InputError(f"there is no profile at {path}.", "Check the path.")
    # A bare word is more often a misspelt profile than a host, and must not be dialled.
    if not re.search(r"[@.:]", board):
        raise InputError(
            f"there is no board profile named {board!r}.",
            f"{suggestion(board, [LOCAL, *shipped])} For a host of that name, write ssh://{board}.",
        )
    return None


def _require_units(limits: Any, file: Path | None) -> None:
    """`memory = 512` surely doesn't mean bytes, and `free = 512` would pass every board."""
    for name in (limit.key for limit in LIMITS if limit.metavar == "SIZE"):
        if isinstance(limits, dict) and isinstance(limits.get(name), int | float):
            raise InputError(
                f"{file}: limits.{name}: {limits[name]} is not a size.", 'Write it as "512MiB" or "2GiB".'
            )


def _checked_server(profile: Profile, server: Server, file: Path | None) -> Server:
    def refuse(cause: str, remedy: str) -> NoReturn:
        raise InputError(f"{file or profile.address}: {cause}.", remedy)

    if is_url(profile.address):
        wanted = [name for name in ("start", "process", "log") if getattr(server, name)]
        if wanted := wanted + list(profile.hooks.model_dump(exclude_none=True)):
            refuse(
                f"{wanted[0]} needs a shell, and the address is a bare URL",
                "Reach the board over SSH or serial.",
            )
    if (
        needs := next((name for name in ("binary", "prepare") if getattr(server, name)), None)
    ) and not server.start:
        refuse(f"server.{needs} is for a server that edgectx starts", "Add server.start.")
    if ("{binary}" in (server.start or "")) != bool(server.binary):
        refuse(
            "server.binary and {binary} in server.start go together",
            'Write start = "{binary} -m {model} ...".',
        )
    if server.start and (server.log or server.process):
        refuse("server.log and server.process are for a server that is already running", "Leave them out.")
    if server.binary and file:
        return server.model_copy(update={"binary": str(user_path(server.binary, file.parent))})
    return server


def load_profile(board: str, overrides: Mapping[str, Any]) -> tuple[str, Profile]:
    """The board's short name, and its profile with the flags in `overrides` laid over it."""
    file = _profile_file(board)
    values: Table = _read_profile(file) if file else {"address": board}
    if file and "address" not in values | dict(overrides) and values.keys() <= Profile.model_fields.keys():
        raise InputError(
            f"the profile {file.stem} has no address.", "Say where the board is: --address ssh://user@host"
        )

    def name_of(location: tuple[str, ...]) -> str:
        if location == ("server", "url") and values["server"].get("url") == values.get("address"):
            return "the address"
        return (
            f"--{location[0].replace('_', '-')}"
            if location[0] in overrides
            else f"{file}: {'.'.join(location)}"
        )

    _require_units(values.get("limits"), file)
    values.update(overrides)
    if isinstance(address := values.get("address"), str) and is_url(address):
        server = values.get("server", {})
        values["server"] = server | {"url": address} if isinstance(server, dict) else server
    profile = validate(Profile, values, name_of)
    if profile.server:
        profile = profile.model_copy(update={"server": _checked_server(profile, profile.server, file)})
    if re.match(r"[^/]*:.*@", profile.address.split("://")[-1]):
        raise InputError(
            "the address holds a password, which would be stored and printed.",
            "Put it in an environment variable, and name that with --password-env.",
        )
    return file.stem if file else profile.address, profile
