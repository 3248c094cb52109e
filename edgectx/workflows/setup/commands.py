"""Each upkeep command, from its options: opens the board, does its work, and closes it."""

from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from edgectx.board.own_machine import OwnMachine
from edgectx.core.sample_data import Json
from edgectx.model.source import load_model
from edgectx.options import BoardOptions
from edgectx.run.request import make_board_request
from edgectx.util.errors import InputError
from edgectx.util.progress import Progress
from edgectx.util.textfile import require_writable
from edgectx.workflows.setup import clean, doctor, provision
from edgectx.workflows.setup.bundle import look_at, write_bundle


def examine_board(
    options: BoardOptions, model: str | None, progress: Progress, bundle: Path | None = None
) -> list[doctor.Finding]:
    if bundle:
        require_writable(bundle)
    seen: Json = {}
    with closing(make_board_request(options).board_with_a_shell(progress)) as board:

        def look(has_job: bool) -> None:
            seen.update(
                look_at(board, has_job=has_job) if bundle and not isinstance(board, OwnMachine) else {}
            )

        loaded = load_model(model, None, progress, bool(board.profile.server)) if model else None
        findings = doctor.examine(board, loaded, look)
    if bundle:
        write_bundle(bundle, seen, list(map(asdict, findings)))
    return findings


def provision_board(
    options: BoardOptions, wheels: Path | None, rebuild: bool, progress: Progress
) -> provision.Provisioned:
    if wheels and rebuild:
        raise InputError(
            "--wheels installs a finished wheel, and --rebuild makes a new one.", "Give one of them."
        )
    with closing(make_board_request(options).board_with_a_shell(progress)) as board:
        return provision.provision(board, wheels, rebuild)


def clean_board(
    options: BoardOptions, keep_models: bool, engine_too: bool, progress: Progress
) -> clean.Cleaned:
    with closing(make_board_request(options).board_with_a_shell(progress)) as board:
        board.connect()
        return clean.clean(board, keep_models, engine_too)
