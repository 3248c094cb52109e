"""How a board hashes a file: with its Python, or with the best tool that its image has."""

from dataclasses import dataclass

from edgectx.board.links.link import quote
from edgectx.board.shell import Shell
from edgectx.util.errors import BoardError

# Python's hashlib uses the CPU's SHA instructions, which BusyBox's sha256sum does not. The fsync keeps
# write-back out of the timings, and the file through a panic.
_HASH = """import hashlib,os,sys
f=open(sys.argv[1],"rb");h=hashlib.sha256()
for b in iter(lambda:f.read(1<<20),b""):h.update(b)
print(h.hexdigest(),flush=True);os.fsync(f.fileno())"""
_ALGORITHMS = ("sha256", "sha512", "sha1", "md5")


@dataclass(frozen=True)
class Digest:
    # As hashlib names it.
    algorithm: str
    # Shell words that take a path, and print its hash as the first word of the last line.
    command: str
    flushes: bool = False


def python_digest(python: str) -> Digest:
    return Digest("sha256", f"{python} -c {quote(_HASH)}", flushes=True)


def find_digest(shell: Shell) -> Digest:
    """The weaker ones still tell a damaged file or another model, which is all that is asked of them."""
    trial = (
        f"for a in {' '.join(_ALGORITHMS)}; do ${{a}}sum </dev/null >/dev/null && {{ echo $a; break; }}; done"
    )
    if (algorithm := shell.run(trial).text) not in _ALGORITHMS:
        raise BoardError(
            f"{shell.name} can't hash a file, so nothing that is sent there could be checked.",
            "Put md5sum or sha256sum in the image, or measure the server by its URL alone.",
        )
    return Digest(algorithm, f"{algorithm}sum <")
