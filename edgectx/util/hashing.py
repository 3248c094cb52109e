"""Files known by their content."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class HashedFile:
    path: Path
    size: int
    sha256: str

    def whole(self) -> Path:
        """Where all of its bytes can be read."""
        return self.path


def short_hash(value: object) -> str:
    """Of anything that JSON can hold. It only has to show that something has changed."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def hash_file(path: Path) -> HashedFile:
    with path.open("rb") as file:
        return HashedFile(
            path.absolute(), path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest()
        )
