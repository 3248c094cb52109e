"""Every dialect. To add one, add it here, and its name to `Server.kind` in board/profile.py."""

from edgectx.engines.server.dialects.llama_server import LlamaServer
from edgectx.engines.server.dialects.ollama import Ollama
from edgectx.engines.server.dialects.openai import Dialect

# A server is of the first kind that recognises it.
DIALECTS = {each.name: each for each in (LlamaServer(), Ollama(), Dialect())}
