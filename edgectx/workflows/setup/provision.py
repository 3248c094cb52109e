"""Takes a freshly flashed board to ready, in a virtual environment in the work folder."""

import base64
import contextlib
import hashlib
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from edgectx.board.links.link import quote
from edgectx.board.own_machine import OwnMachine
from edgectx.board.shell_board import ShellBoard
from edgectx.core.sample_data import Json
from edgectx.engines.llamacpp.smoke import infer, start_engine
from edgectx.util.errors import BoardError, InputError
from edgectx.util.hashing import hash_file
from edgectx.workflows.setup.wheelhouse import ENGINE_WHEEL, PACKAGES, Wheelhouse

# One key for every host, so that the command repeated picks up a build that is still going.
_BUILD_JOB = "0" * 16
_SLOWEST_FILE_S = 3600
_INSTALL_TIMEOUT_S = 1800
_FETCH_BYTES = 2**20
_SLOW_FETCH_BYTES = 2**15
_READ = """import base64,sys
f=open(sys.argv[1],"rb");f.seek(int(sys.argv[2]));print(base64.b64encode(f.read(int(sys.argv[3]))).decode())"""


@dataclass(frozen=True)
class Provisioned:
    environment: str
    built_on_board: bool
    # Where the host keeps this kind of board's wheels.
    wheels: str
    runtime: Json


def _send(board: ShellBoard, wheels: list[Path]) -> list[PurePosixPath]:
    files = {
        board.facts.workdir / "wheels" / f"edgectx-{file.sha256}" / file.path.name: file
        for file in map(hash_file, wheels)
    }
    board.stager.large_files(files, board.profile.allow_ram_workdir)
    return list(files)


def _fetch(board: ShellBoard, source: PurePosixPath, destination: Path) -> Path:
    board.progress.stage(f"Keeping {source.name} on the host")
    size, content = _SLOW_FETCH_BYTES if board.shell.link.bytes_per_s else _FETCH_BYTES, b""
    read = f"{board.python} -c {quote(_READ)} {quote(source)}"
    while block := board.shell.output(f"{read} {len(content)} {size}", f"read {source}"):
        content += base64.b64decode(block)
    if board.stager.hash_of(source, len(content)) != hashlib.sha256(content).hexdigest():
        raise BoardError(f"{source.name} arrived damaged from {board.name}.", "Repeat the command.")
    destination.write_bytes(content)
    return destination


def cmake_arguments(platform: Json, board_name: str) -> str:
    if not platform["cuda"]:
        return ""
    if not platform["cuda_architectures"]:
        raise BoardError(
            f"{board_name} has CUDA, and its driver shows this user no GPU.",
            "Add the user to the groups video and render there, and log in again.",
        )
    # By number: CMake knows `native` only from 3.24, and JetPack 6 has 3.22.
    return f"-DGGML_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES={';'.join(platform['cuda_architectures'])}"


def _build(board: ShellBoard, platform: Json, house: Wheelhouse, scratch: Path) -> list[PurePosixPath]:
    if not board.attach(_BUILD_JOB, "the engine's build") and not board.job.outcome("build"):
        pip = None if platform["pip"] else house.resolve(["pip"], [], scratch / "pip")
        if pip == []:
            raise BoardError(
                f"neither {board.name} nor this host has pip for it: {house.complaint}.", "Install pip there."
            )
        cmake_args = cmake_arguments(platform, board.name)
        recipe = {"packages": PACKAGES, "cmake_args": cmake_args, "pip": pip and str(_send(board, pip)[0])}
        board.start_job(board.agent_command("build", json.dumps(recipe)))
    board.progress.note(
        "The build goes on if this command is stopped or cut off; repeating it picks the build up."
    )
    board.progress.stage(f"Building the engine on {board.name}{', with CUDA' if platform['cuda'] else ''}")
    outcome = board.job.follow(
        "build",
        _SLOWEST_FILE_S,
        board.facts.boot_id,
        lambda event: board.progress.advance(event["done"], "compiling", None),
    )
    if "failure" in outcome:
        log = house.folder / "build.log"
        log.write_bytes(board.shell.run(f"tail -c 8000 {quote(board.job.folder / 'build.log')}").stdout)
        board.finish()
        reason = outcome["failure"].get("message") or outcome["failure"]["how"]
        raise BoardError(
            f"the build on {board.name} failed: {reason}",
            f"The end of its log is in {log}. A board with no network can be given --wheels FOLDER.",
        )
    return [board.job.folder / "wheels" / name for name in outcome["result"]]


def _choose(board: ShellBoard, house: Wheelhouse, source: Path, scratch: Path) -> list[Path]:
    board.progress.stage("Choosing wheels")
    if not (wheels := house.resolve(PACKAGES, [source], scratch / "wheels")):
        raise InputError(
            f"{source} lacks wheels that {board.name} can use: {house.complaint}.",
            "It needs the engine built for that machine; the other packages come from this host's index.",
        )
    return wheels


def _install(board: ShellBoard, wheels: list[PurePosixPath]) -> Json:
    """The new environment takes the old one's place only once it has worked, and under the board's lock."""
    board.progress.stage(f"Installing into {board.environment}")
    new, final = board.trial_environment, quote(board.environment)
    paths = " ".join(map(quote, wheels))
    board.shell.output(f"{board.agent} install {quote(new)} {paths}", "install", _INSTALL_TIMEOUT_S)
    # Ends a build's job, whose folder held the wheels.
    board.finish()
    board.progress.stage("Trying a short inference")
    board.use_python(str(new / "bin/python"))
    try:
        engine = start_engine(board, "provision")
        infer(board, engine)
        mark = f"printf %s {quote(board.python_setting)} >{quote(new / 'edgectx-ready')}"
        swap = f"[ ! -e {quote(new)} ] || {{ {mark} && rm -rf {final} && mv {quote(new)} {final} && sync; }}"
        board.shell.output(swap, "put the new environment in place", _INSTALL_TIMEOUT_S)
    except BoardError:
        with contextlib.suppress(BoardError):
            board.shell.run(f"rm -rf {quote(new)}", _INSTALL_TIMEOUT_S)
        raise
    finally:
        board.finish()
    return engine.runtime


def _require_a_place(board: ShellBoard) -> None:
    if not board.can_execute():
        raise BoardError(
            f"programs may not run in {board.facts.workdir} (noexec).", "Choose another --workdir."
        )
    place = quote(board.environment)
    if board.shell.run(f"[ ! -e {place} ] || [ -e {place}/edgectx-made ]").status:
        raise BoardError(
            f"{board.environment} exists, and edgectx did not make it.", "Choose another --workdir."
        )


def provision(board: ShellBoard, given: Path | None, rebuild: bool) -> Provisioned:
    if given and not any(given.glob(ENGINE_WHEEL)):
        raise InputError(
            f"there is no {ENGINE_WHEEL} in {given}.", "Name the folder that holds the engine's wheel."
        )
    if isinstance(board, OwnMachine):
        raise InputError("this machine uses the engine that came with edgectx.", "Give a Linux --board.")
    board.connect()
    board.use_python(board.python_setting)
    _require_a_place(board)
    platform = json.loads(
        board.shell.output(f"{board.agent} platform", "ask Python about itself").rpartition("\n")[2]
    )
    house = Wheelhouse(platform, board.facts.cpu_features)
    source = given or (house.folder if not rebuild and any(house.folder.glob(ENGINE_WHEEL)) else None)
    if source is None and not platform["compiler"]:
        raise BoardError(
            f"{board.name} has no C++ compiler, and this host has no engine built for it.",
            f"Provision a board of the same kind that has one; or give --wheels FOLDER with {PACKAGES[0]} "
            f"built for {platform['machine']}.",
        )
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if source:
            wheels = _choose(board, house, source, scratch)
            runtime = _install(board, _send(board, wheels))
        else:
            built = _build(board, platform, house, scratch)
            wheels = [_fetch(board, wheel, scratch / wheel.name) for wheel in built]
            runtime = _install(board, built)
        house.keep(wheels)
    return Provisioned(str(board.environment), source is None, str(house.folder), runtime)
