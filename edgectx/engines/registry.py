"""Every engine. To add one, add its type to `ENGINES`."""

from typing import TYPE_CHECKING

from edgectx.engines.command.engine_type import COMMAND
from edgectx.engines.engine_type import EngineType
from edgectx.engines.llamacpp.engine_type import AGENT
from edgectx.engines.server.engine_type import SERVER

if TYPE_CHECKING:
    from edgectx.board.profile import Profile

# A profile gets the first one that serves it.
ENGINES: dict[str, EngineType] = {each.name: each for each in (SERVER, COMMAND, AGENT)}
DEFAULT_ENGINE = AGENT.name


def engine_for(profile: "Profile") -> EngineType:
    return next(each for each in ENGINES.values() if each.serves(profile))
