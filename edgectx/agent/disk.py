"""Whether a folder can take files of edgectx's own without cost to the board."""

from __future__ import annotations

import os
from functools import lru_cache

import psutil

_IN_RAM = ("tmpfs", "ramfs", "rootfs")
# For the journal.
_SPARE_BYTES = 4 * 2**20


@lru_cache
def is_on_disk(folder: str) -> bool:
    path = os.path.realpath(folder) + "/"
    mounts = [m for m in psutil.disk_partitions(all=True) if path.startswith(m.mountpoint.rstrip("/") + "/")]
    return not mounts or max(reversed(mounts), key=lambda mount: len(mount.mountpoint)).fstype not in _IN_RAM


def has_room(folder: str, size: int) -> bool:
    return bool(psutil.disk_usage(folder).free >= size + _SPARE_BYTES)
