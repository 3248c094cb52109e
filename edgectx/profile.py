"""A board's profile: how to reach it, how its firmware runs the engine, and what it must achieve."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from edgectx.errors import InputError
from edgectx.paths import shipped_dir
from edgectx.schema import Checked, Lowered, suggestion, validate
from edgectx.settings import Limits, Runtime
from edgectx.textfile import read_text

LOCAL = "local"
Text = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]


class Hooks(Checked):
    """Shell commands. `power_cycle` runs on the host, and the others on the board."""

    power_cycle: Text | None = None
    before: Text | None = None
    after: Text | None = None
    load: Text | None = None


class Profile(Checked):
    address: Text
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
    firmware_command: Text | None = None
    runtime: Runtime = Runtime()
    limits: Limits = Limits()
    hooks: Hooks = Hooks()


def shipped_profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_dir("boards").glob("*.toml"))}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.", "Text needs quotes around it.") from error


def _profile_file(board: str) -> Path | None:
    if board == LOCAL or "://" in board:
        return None
    shipped, path = shipped_profiles(), Path(board).expanduser()
    if path.is_file():
        return path
    if board in shipped:
        return shipped[board]
    if path.suffix == ".toml" or len(path.parts) > 1:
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
    for name in ("memory", "kv", "free"):
        if isinstance(limits, dict) and isinstance(limits.get(name), int | float):
            raise InputError(
                f"{file}: limits.{name}: {limits[name]} is not a size.", 'Write it as "512MiB" or "2GiB".'
            )


def load_profile(board: str, overrides: Mapping[str, Any]) -> tuple[str, Profile]:
    """The board's short name, and its profile with the flags in `overrides` laid over it."""
    file = _profile_file(board)
    values = read_toml(file) if file else {"address": board}
    if file and "password" in values:
        raise InputError(f"{file} holds a password.", "Put it in a variable, and name that in password_env.")
    if file and isinstance(identity := values.get("identity"), str):
        values["identity"] = str(file.parent / Path(identity).expanduser())
    if file and "address" not in values | dict(overrides) and values.keys() <= Profile.model_fields.keys():
        raise InputError(
            f"the profile {file.stem} has no address.", "Say where the board is: --address ssh://user@host"
        )

    def name_of(location: tuple[str, ...]) -> str:
        return (
            f"--{location[0].replace('_', '-')}"
            if location[0] in overrides
            else f"{file}: {'.'.join(location)}"
        )

    _require_units(values.get("limits"), file)
    profile = validate(Profile, values | dict(overrides), name_of)
    if re.match(r"[^/]*:.*@", profile.address.split("://")[-1]):
        raise InputError(
            "the address holds a password, which would be stored and printed.",
            "Put it in an environment variable, and name that with --password-env.",
        )
    return file.stem if file else profile.address, profile
