"""A suite file, and the jobs that it stands for."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from edgectx.board.profile import Text
from edgectx.options import GateOptions
from edgectx.util.errors import InputError
from edgectx.util.paths import user_path
from edgectx.util.schema import Checked, suggestion, validate
from edgectx.util.textflags import check_text_field
from edgectx.util.tomlfile import Table, fold_keys, read_toml

_Patterns = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]

# The bench sets these for each job.
_NOT_KEYS = ("run_id", "export", "baseline", "board_name")
_KEYS = {field.name: field for field in dataclasses.fields(GateOptions) if field.name not in _NOT_KEYS}
_NAME = re.compile(r"\w[\w.+-]{0,39}")
_FILES = (
    "corpus",
    "identity",
    "squad",
    "hotpotqa",
    "curve_text",
    "docs",
    "traces",
    "case_template",
    "chat_template",
    "chat",
    "system_file",
)
# A shipped profile, a host, the starter cases, and a model that is known elsewhere go by their names.
_FILES_OR_NAMES = (
    *("board", "model", "mmproj", "tokenizer", "reference", "answer_on"),
    *("data", "cases", "embedding_model", "rerank_model"),
)
_MAX_JOBS = 10_000
_MAX_RULES = 200


class _Selection(Checked):
    boards: _Patterns = ["*"]
    models: _Patterns = ["*"]
    settings: _Patterns = ["*"]
    # True, or the reason.
    exclude: bool | Text = False


class _File(Checked):
    name: Text | None = None
    deadline: Text | None = None
    baseline: Text | None = None
    defaults: Table = {}
    boards: dict[str, Table]
    models: dict[str, Table]
    settings: dict[str, Table] = {}
    rules: list[Table] = []


@dataclass(frozen=True)
class SuiteJob:
    board: str
    model: str
    settings: str
    # By the names of `gate`'s options.
    values: Table
    excluded: str | None

    @property
    def name(self) -> str:
        return "/".join(filter(None, (self.board, self.model, self.settings)))


@dataclass(frozen=True)
class Suite:
    name: str
    deadline: str | None
    baseline: str | None
    jobs: list[SuiteJob]


def _beside(folder: Path, key: str, value: Any) -> Any:
    """A path is taken from the suite's folder, so that a timer can start it from anywhere."""
    if key == "prompt":
        return [_beside(folder, "corpus", each) for each in value]
    if key == "image":
        from edgectx.prompting.images import is_size

        return [each if is_size(each) else _beside(folder, "corpus", each) for each in value]
    if key not in _FILES + _FILES_OR_NAMES or value.startswith("hf:") or "://" in value:
        return value
    path = user_path(value, folder)
    is_a_file = key in _FILES or path.suffix.lower() in (".toml", ".gguf", ".json")
    names_a_board = key in ("board", "answer_on") and value == path.name
    return str(path) if is_a_file or (path.exists() and not names_a_board) else value


def _checked(table: Table, where: str, path: Path) -> Table:
    checked = {}
    for key, given in fold_keys(table, path).items():
        name = f"{path}: {where}.{key}"
        if key == "password":
            raise InputError(
                f"{path} holds a password.", "Put it in a variable, and name that in password_env."
            )
        if key not in _KEYS:
            raise InputError(f"{name} is not a known key.", suggestion(key, _KEYS))
        value = [given] if key in ("prompt", "image") and isinstance(given, str) else given
        # `min_free = 512` surely doesn't mean bytes, and would pass every board.
        if _KEYS[key].metadata["metavar"] == "SIZE" and not isinstance(value, str):
            raise InputError(f"{name}: {value!r} is not a size.", 'Write it as "512MiB" or "2GiB".')
        kind: Any = _KEYS[key].type
        try:
            TypeAdapter(kind).validate_python(value, strict=True)
        except ValidationError as error:
            raise InputError(f"{name} can't be {value!r}.", _KEYS[key].metadata["help"]) from error
        check_text_field(_KEYS[key], value, str(path.parent))
        checked[key] = _beside(path.absolute().parent, key, value)
    return checked


def _axis(tables: dict[str, Table], axis: str, path: Path) -> dict[str, Table]:
    for name in tables:
        if not _NAME.fullmatch(name):
            raise InputError(f"{path}: {name!r} is not a name.", "Use up to 40 letters, digits and . _ + -")
    return {name: _checked(table, f"{axis}.{name}", path) for name, table in tables.items()}


def _rules(file: _File, path: Path) -> Iterator[tuple[_Selection, Table]]:
    if len(file.rules) > _MAX_RULES:
        raise InputError(f"{path} has more than {_MAX_RULES} rules.", "Choose several jobs by a pattern.")
    for number, rule in enumerate((fold_keys(rule, path) for rule in file.rules), 1):
        where = f"{path}: rule {number}"
        own = {key: value for key, value in rule.items() if key in _Selection.model_fields}
        selection = validate(_Selection, own, lambda location: f"{where}: {location[0]}")  # noqa: B023
        if chosen := next((key for key in ("board", "model") if key in rule), None):
            raise InputError(f"{where} sets {chosen}.", f"To choose jobs, write {chosen}s.")
        # A misspelt name would leave a requirement out in silence.
        for axis in own.keys() - {"exclude"}:
            names = list(getattr(file, axis))
            for pattern in getattr(selection, axis):
                if not any(fnmatchcase(name, pattern) for name in names):
                    remedy = suggestion(pattern, names) if names else f"The suite has no [{axis}]."
                    raise InputError(f"{where}: {pattern!r} matches none of the {axis}.", remedy)
        yield selection, _checked({k: v for k, v in rule.items() if k not in own}, f"rules.{number}", path)


def _job(names: tuple[str, str, str], values: Table, rules: list[tuple[_Selection, Table]]) -> SuiteJob:
    excluded = None
    for selection, table in rules:
        patterns = (selection.boards, selection.models, selection.settings)
        if all(any(fnmatchcase(name, p) for p in each) for name, each in zip(names, patterns, strict=True)):
            values = values | table
            if "exclude" in selection.model_fields_set:
                excluded = "excluded by the suite" if selection.exclude is True else selection.exclude or None
    return SuiteJob(*names, values, excluded)


def load_suite(path: Path) -> Suite:
    file = validate(_File, fold_keys(read_toml(path), path), lambda location: f"{path}: {'.'.join(location)}")
    defaults, rules = _checked(file.defaults, "defaults", path), list(_rules(file, path))
    boards, models = _axis(file.boards, "boards", path), _axis(file.models, "models", path)
    settings = _axis(file.settings, "settings", path) or {"": {}}
    if len(boards) * len(models) * len(settings) > _MAX_JOBS:
        raise InputError(f"{path} makes more than {_MAX_JOBS} jobs.", "Split it into several suites.")
    jobs = []
    for board, model, setting in product(boards, models, settings):
        values = defaults | models[model] | settings[setting] | boards[board]
        if "model" not in values:
            raise InputError(f"{path}: models.{model} names no model.", 'Add model = "FILE.gguf".')
        if "board" not in values:
            if "address" not in values:
                raise InputError(
                    f"{path}: boards.{board} names no board.", 'Add board = "PROFILE or ADDRESS".'
                )
            values["board"] = values["address"]
        jobs.append(_job((board, model, setting), values, rules))
    if all(job.excluded for job in jobs):
        raise InputError(
            f"{path} leaves nothing to measure.", "Give it a board and a model, not all excluded."
        )
    return Suite(file.name or path.stem, file.deadline, file.baseline, jobs)
