"""A Jetson's pool of freed GPU pages, which hides a part of the GPU's memory.

Its driver, nvmap, keeps them for the next process. They are not in the board's available memory, so a process
that is given them lowers that by less than it takes.
"""

from __future__ import annotations

import mmap
import os
import re
from pathlib import Path

from .lines import Json

DRIVER = "/sys/module/nvmap"
# Only root can read it.
POOL_PAGES = "/sys/kernel/debug/nvmap/pagepool/page_pool_available_pages"
_LARGEST_SHARE_OF_RAM = 1 / 8


def pool(meminfo: str, pages: str, page_bytes: int) -> Json:
    """Its size, from the text of /proc/meminfo and of POOL_PAGES. Where neither tells, the most it can be."""
    sizes = {name: int(kib) * 1024 for name, kib in re.findall(r"(?m)^(\w+):\s+(\d+) kB", meminfo)}
    if re.fullmatch(r"\d+", pages.strip()):
        return {"bytes": int(pages) * page_bytes, "assumed": False}
    # JetPack 4's kernel has it here.
    if "NvMapMemFree" in sizes:
        return {"bytes": sizes["NvMapMemFree"], "assumed": False}
    return {"bytes": int(sizes["MemTotal"] * _LARGEST_SHARE_OF_RAM), "assumed": True}


def read_pool() -> Json | None:
    """None on a board that has no such driver."""
    root = os.environ.get("EDGECTX_SYSTEM_ROOT", "")
    if not Path(root + DRIVER).exists():
        return None
    try:
        pages = Path(root + POOL_PAGES).read_text()
    except OSError:
        pages = ""
    return pool(Path("/proc/meminfo").read_text(), pages, mmap.PAGESIZE)
