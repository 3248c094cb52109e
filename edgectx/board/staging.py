"""Puts files on the board under their hashes. Nothing is sent twice, and no time stamp is trusted."""

import hashlib
import io
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath
from typing import BinaryIO

from edgectx.board.digest import Digest
from edgectx.board.facts import Facts, board_path, free_bytes
from edgectx.board.links.link import quote
from edgectx.board.shell import Shell
from edgectx.util.errors import BoardError, InputError
from edgectx.util.hashing import HashedFile
from edgectx.util.progress import Progress, Transfer
from edgectx.util.units import MIB, format_size, format_wait

_SLOWEST_HASH_BYTES_PER_S = 2 * MIB
# For the journal, the prompts and the engine's log.
_SPARE_BYTES = MIB
_LONGEST_UNASKED_S = 600


@dataclass(frozen=True)
class _Source:
    open: Callable[[], BinaryIO]
    size: int
    sha256: str


class Stager:
    def __init__(self, shell: Shell, facts: Facts, digest: Digest, consent: bool, progress: Progress) -> None:
        self._shell, self._facts, self._digest, self._progress = shell, facts, digest, progress
        self._consent = consent
        self._staged: set[PurePosixPath] = set()

    def _size(self, path: PurePosixPath) -> int | None:
        # `wc -c` would read the whole file on BusyBox.
        fields = self._shell.run(f"ls -lnL {quote(path)}").text.split()
        return int(fields[4]) if len(fields) > 4 and fields[4].isdigit() else None

    def hash_of(self, path: PurePosixPath, size: int) -> str:
        done = self._shell.run(f"{self._digest.command} {quote(path)}", 60 + size / _SLOWEST_HASH_BYTES_PER_S)
        return done.text.rpartition("\n")[2].partition(" ")[0]

    def _hash_here(self, source: _Source) -> str:
        if self._digest.algorithm == "sha256":
            return source.sha256
        digest = hashlib.new(self._digest.algorithm)
        with source.open() as file:
            while block := file.read(MIB):
                digest.update(block)
        return digest.hexdigest()

    def is_copy(self, path: PurePosixPath, file: HashedFile) -> bool | None:
        """None where the board's shell can't read a file at that path."""
        return None if self._shell.run(f"[ -r {quote(path)} ]").status else self._holds(path, _source(file))

    def identify(self, path: PurePosixPath) -> str | None:
        size = self._size(path)
        return None if size is None else f"{self._digest.algorithm}:{self.hash_of(path, size)}"

    def _holds(self, path: PurePosixPath, source: _Source) -> bool:
        return self._size(path) == source.size and self.hash_of(path, source.size) == self._hash_here(source)

    def _send_rest(self, source: _Source, partial: PurePosixPath, progress: Progress) -> None:
        there = self._size(partial) or 0
        transfer = Transfer(progress, there)
        with source.open() as file:
            file.seek(there)
            self._shell.link.append(file, partial, lambda count: transfer.add(count, source.size))

    def _send(self, source: _Source, path: PurePosixPath, partial: PurePosixPath, progress: Progress) -> None:
        self._shell.output(f"mkdir -p {quote(path.parent)}", f"make {path.parent}")
        # The first round may build on a damaged part; the second starts from nothing.
        for _ in range(2):
            self._shell.persist(lambda: self._send_rest(source, partial, progress))
            if self._holds(partial, source):
                move = f"[ ! -e {quote(partial)} ] || mv -f {quote(partial)} {quote(path)}"
                self._shell.output(move, f"write {path}")
                return
            self._shell.run(f"rm -f {quote(partial)}")
        raise BoardError(
            f"{path.name} arrived damaged on {self._shell.name}, twice.",
            "Check the board's storage, and that the file is not being changed on the host.",
        )

    def small_file(self, content: bytes, folder: str, suffix: str = "") -> PurePosixPath:
        source = _Source(lambda: io.BytesIO(content), len(content), hashlib.sha256(content).hexdigest())
        path = self._facts.workdir / folder / (source.sha256 + suffix)
        if path not in self._staged and not self._holds(path, source):
            # The agent is sent before the board is locked, so another host may be sending it too.
            self._send(source, path, _partial(path.with_name(secrets.token_hex(8))), Progress())
        self._staged.add(path)
        return path

    def _require_room(self, size: int, freed: int, allow_ram: bool) -> None:
        where = f"{self._facts.workdir} on {self._shell.name}"
        free = free_bytes(self._shell, self._facts.workdir)
        if free is not None and free + freed < size + _SPARE_BYTES:
            raise BoardError(
                f"the disk is too full: {where} has {format_size(free)} free, and "
                f"{format_size(size + _SPARE_BYTES)} are needed.",
                "Free some space there (`edgectx clean` removes old models), or choose another --workdir.",
            )
        if self._facts.workdir_is_in_ram and not allow_ram:
            raise BoardError(
                f"{where} is in RAM, so the {format_size(size)} to be sent would count against the "
                "board's memory.",
                "Set --workdir to a folder on disk, or allow_ram_workdir = true in the profile.",
            )

    def _require_consent(self, size: int) -> None:
        if (rate := self._shell.link.bytes_per_s) is None:
            return
        news = f"sending {format_size(size)} over this link takes about {format_wait(size / rate)}."
        if size / rate <= _LONGEST_UNASKED_S or self._consent:
            self._progress.note(news[0].upper() + news[1:])
        elif not self._progress.confirm(f"{news[0].upper()}{news[1:]} Send it?"):
            raise InputError(
                news,
                "Copy it to the board another way (a model: and name its place in the profile's model_path), "
                "or agree with --yes.",
            )

    def large_files(self, files: Mapping[PurePosixPath, HashedFile], allow_ram: bool) -> None:
        """Sends those that aren't there whole, once it is clear that they fit and are worth the wait."""
        missing = {path: file for path, file in files.items() if not self._holds(path, _source(file))}
        if not missing:
            return
        size = sum(file.size - (self._size(_partial(path)) or 0) for path, file in missing.items())
        self._require_room(size, sum(self._size(path) or 0 for path in missing), allow_ram)
        self._require_consent(size)
        for path, file in missing.items():
            self._progress.stage(f"Sending {file.path.name}")
            self._shell.run(f"rm -f {quote(path)}")
            self._send(_source(file), path, _partial(path), self._progress)
        # Write-back must not run into a timing.
        if not self._digest.flushes:
            self._shell.run("sync", _LONGEST_UNASKED_S)

    def _find(self, files: Sequence[HashedFile], model_path: str) -> PurePosixPath | None:
        """The model among what the firmware ships, under any name unless it is split."""
        place = board_path(model_path)
        # The name is not taken from ls: BusyBox's prints ? for each byte of a Chinese one.
        sized = f'[ -f "$f" ] && set -- $(ls -lnLd "$f") && [ "$5" = {files[0].size} ]'
        listing = f'for f in {place} {place}/* {place}/*/*; do {sized} && printf "%s\\n" "$f"; done'
        for first in map(PurePosixPath, self._shell.run(listing).text.splitlines()):
            paths = [first] if len(files) == 1 else [first.with_name(file.path.name) for file in files]
            if all(self._holds(path, _source(file)) for path, file in zip(paths, files, strict=True)):
                return paths[0]
        return None

    def model(self, files: Sequence[HashedFile], model_path: str | None, allow_ram: bool) -> PurePosixPath:
        """Where the engine should load the model from. Its hash there has just been checked."""
        if self._shell.link.shares_files and not model_path:
            return PurePosixPath([file.whole() for file in files][0].as_posix())  # noqa: RUF015 (all are fetched)
        self._progress.stage(f"Looking for the model on {self._shell.name}")
        if model_path and (found := self._find(files, model_path)):
            return found
        if model_path:
            self._progress.note(
                f"No file in {model_path} has this model's hash, so it is kept in the work folder."
            )
        places = self._places(files)
        self.large_files(places, allow_ram)
        return next(iter(places))

    def _places(self, files: Sequence[HashedFile]) -> dict[PurePosixPath, HashedFile]:
        # The engine finds shards by their names. A whole model is the same model under any name.
        folder = self._facts.workdir / "models" / f"edgectx-{files[0].sha256}"
        # A vendor's runtime may go by the file's ending.
        name = "model" + (files[0].path.suffix if files[0].path.suffix[1:].isalnum() else ".gguf")
        return {folder / (file.path.name if len(files) > 1 else name): file for file in files}

    def bytes_to_send(self, files: Sequence[HashedFile], model_path: str | None) -> int:
        if self._find(files, model_path) if model_path else self._shell.link.shares_files:
            return 0
        return sum(file.size for path, file in self._places(files).items() if self._size(path) != file.size)


def _partial(path: PurePosixPath) -> PurePosixPath:
    return path.with_name(path.name + ".part")


def _source(file: HashedFile) -> _Source:
    whole = cache(file.whole)
    return _Source(lambda: whole().open("rb"), file.size, file.sha256)
