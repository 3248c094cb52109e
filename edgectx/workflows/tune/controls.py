"""The settings that tune controls: all of the agent's, or those that a command line has placeholders for."""

import contextlib
from dataclasses import dataclass

from edgectx.board.profile import Profile
from edgectx.engines.placeholders import profile_placeholders
from edgectx.engines.registry import engine_for
from edgectx.run.request import RunRequest
from edgectx.util.errors import BoardError
from edgectx.util.progress import Progress
from edgectx.workflows.tune.forecaster import Knowledge
from edgectx.workflows.tune.space import SEARCHED, Candidate

# One line for each hardware thread, which names those of its core.
_SIBLINGS = "cat /sys/devices/system/cpu/cpu[0-9]*/topology/thread_siblings_list 2>/dev/null"


@dataclass(frozen=True)
class Controls:
    # Of the settings that can be searched, those that reach the engine.
    settings: frozenset[str]
    # None for the agent.
    placeholders: frozenset[str] | None = None
    # The profile's key that holds the command line.
    line: str = ""

    @property
    def is_agent(self) -> bool:
        return self.placeholders is None

    def sets(self, *names: str) -> bool:
        return self.placeholders is None or self.placeholders.issuperset(names)

    def knowledge(self, *, with_images: bool) -> Knowledge:
        return Knowledge(
            sets_cache=self.sets("model", "cache_type_k", "cache_type_v"),
            sets_buffers=self.sets("flash_attn", "ubatch"),
            sets_context=self.sets("context") or self.sets("total_context"),
            with_images=with_images,
        )

    def columns(self, candidate: Candidate) -> dict[str, str]:
        """The candidate's settings by a short name. Those that edgectx does not set are left out."""
        runtime = candidate.runtime
        caches = {"cache_type_k": runtime.cache_type_k, "cache_type_v": runtime.cache_type_v}
        cache = {"cache": candidate.cache} if self.sets(*caches) else {}
        halves = {f"{name[-1].upper()} cache": kind for name, kind in caches.items() if self.sets(name)}
        others = {
            "flash_attn": ("flash", "on" if runtime.flash_attn else "off"),
            "ubatch": ("ubatch", str(runtime.ubatch)),
            "threads": ("threads", str(runtime.threads or "all")),
        }
        return (cache or halves) | dict(each for name, each in others.items() if self.sets(name))

    def describe(self, candidate: Candidate) -> str:
        words = [
            candidate.model.name,
            *(f"{name} {value}" for name, value in self.columns(candidate).items()),
        ]
        most = candidate.runtime.image_max_tokens
        return ", ".join(words + ([f"at most {most} tokens an image"] if most else []))


def controls_for(profile: Profile) -> Controls:
    if engine_for(profile).takes_every_setting:
        return Controls(frozenset(SEARCHED))
    placed = frozenset(profile_placeholders(profile))
    return Controls(placed & frozenset(SEARCHED), placed, "server.start" if profile.server else "command.run")


def thread_counts_by_shell(request: RunRequest, progress: Progress) -> list[int]:
    """For a board with no agent: all of its cores, half of them, and all hardware threads."""
    with contextlib.closing(request.board.board_with_a_shell(progress)) as board:
        progress.stage(f"Connecting to {board.name}")
        board.connect()
        siblings = board.shell.run(_SIBLINGS).text.split()
        listed = board.shell.run("grep '^processor' /proc/cpuinfo").text.splitlines()
    if not (cpus := len(siblings) or len(listed)):
        raise BoardError(f"cannot count the cores of {board.name}.", "Give --thread-counts.")
    cores, pinned = len(set(siblings)) or cpus, len(request.settings.runtime.cpus or ()) or cpus
    cores, cpus = min(cores, pinned), min(cpus, pinned)
    return list(dict.fromkeys((cores, max(1, cores // 2), cpus)))
