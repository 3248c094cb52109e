"""What a board's shell shows of memory that a GPU or an NPU holds outside a server's processes."""

import re
from collections.abc import Sequence

from edgectx.agent.gpu_pool import DRIVER, POOL_PAGES, pool
from edgectx.board.shell import Shell
from edgectx.core.sample_data import Json

# Vendors name their devices freely, so any but these is taken for an accelerator.
_HARMLESS = re.compile(r"null|zero|u?random|tty\w*|console|ptmx|kmsg|pmsg\d*|\w*binder|(pts|shm|binderfs)/.*")
_ASK_POOL = f"""r=${{EDGECTX_SYSTEM_ROOT:-}}; [ -e "$r"{DRIVER} ] || exit 0
echo $(getconf PAGESIZE || echo 4096); echo $(cat "$r"{POOL_PAGES}); cat /proc/meminfo"""


def gpu_pool(shell: Shell) -> Json | None:
    """None on a board that is no Jetson."""
    page_bytes, pages, meminfo = [*shell.run(_ASK_POOL).text.split("\n", 2), "", ""][:3]
    return pool(meminfo, pages, int(page_bytes)) if page_bytes.isdigit() else None


def open_devices(shell: Shell, pids: Sequence[str]) -> list[str] | None:
    """The devices that these processes hold open. None where their files can't be seen."""
    # A process may end meanwhile, or close a file.
    each = "[ -r /proc/$p/fd ] || [ ! -d /proc/$p ] || echo hidden; ls -l /proc/$p/fd/"
    listing = shell.run(f"for p in {' '.join(pids)}; do {each}; done").text
    if "hidden" in listing.splitlines() or " -> " not in listing:
        return None
    found = re.findall(r"(?m)-> (/dev/(\S+)|\S*dmabuf)", listing)
    return sorted({path for path, name in found if not _HARMLESS.fullmatch(name)})
