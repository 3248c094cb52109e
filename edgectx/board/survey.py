"""What only a new profile needs to know of a board: its kinds of core, its disks and its programs."""

import re
from dataclasses import dataclass, field

from edgectx.board.shell import Shell

# Cores of one kind may be binned a little apart, as an RK3588's two pairs of A76 are; a phone's prime
# core is a fifth above its other big ones. Little cores have half the capacity or less.
_SLOWEST_FAST_SHARE = 0.7
_ASK = r"""
for f in "${EDGECTX_SYSTEM_ROOT:-}"/sys/devices/system/cpu/cpu[0-9]*/cpu_capacity; do
d=${f%/*}; read -r v <"$f" && echo "cpu ${d##*cpu} $v"; done
for d in /data /userdata /mnt/data /var/lib /opt /home; do
[ -w $d ] && df -Pk $d | grep '^/dev/' | grep -qv '^/dev/z*ram' && echo "disk $d"; done
for p in llama-server ollama; do command -v $p >/dev/null && echo "server $p"; done
for g in nvidia0 nvgpu nvhost-gpu; do [ -e /dev/$g ] && echo "gpu $g"; done
"""


@dataclass(frozen=True)
class Survey:
    # By CPU, on the kernel's own scale. Empty where it has no word on that.
    cpu_speeds: dict[int, int] = field(default_factory=dict)
    # A folder on disk that this user may write.
    disk: str | None = None
    # As the shipped profile for it is named.
    server: str | None = None
    has_gpu: bool = False

    @property
    def fast_cpus(self) -> list[int]:
        """Empty where all are alike."""
        least = _SLOWEST_FAST_SHARE * max(self.cpu_speeds.values(), default=0)
        fast = sorted(cpu for cpu, speed in self.cpu_speeds.items() if speed >= least)
        return fast if len(fast) < len(self.cpu_speeds) else []


def survey(shell: Shell) -> Survey:
    said = shell.run(_ASK).text

    def first(kind: str) -> str | None:
        return found[1] if (found := re.search(rf"(?m)^{kind} (\S+)$", said)) else None

    speeds = {int(cpu): int(speed) for cpu, speed in re.findall(r"(?m)^cpu (\d+) (\d+)$", said)}
    return Survey(speeds, first("disk"), first("server"), bool(first("gpu")))
