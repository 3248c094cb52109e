"""The agent as one file that a board's Python can run."""

import hashlib
import io
import zipfile
from functools import cache
from pathlib import Path

import edgectx.agent

_ENTRY = b"from edgectx_agent.main import main\n\nmain()\n"


def _sources() -> dict[str, bytes]:
    files = sorted(Path(edgectx.agent.__file__).parent.glob("*.py"))
    # A Windows checkout has other line ends, and is the same agent.
    package = {f"edgectx_agent/{file.name}": file.read_bytes().replace(b"\r\n", b"\n") for file in files}
    return {"__main__.py": _ENTRY, **package}


def agent_sha256() -> str:
    return hashlib.sha256(repr(_sources()).encode()).hexdigest()


@cache
def agent_zip() -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, source in _sources().items():
            # A bare ZipInfo has a fixed date, so the same sources give the same hash.
            archive.writestr(zipfile.ZipInfo(name), source, zipfile.ZIP_DEFLATED, 9)
    return content.getvalue()
