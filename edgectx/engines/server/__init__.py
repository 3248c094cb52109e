"""The engine that the firmware ships: a server with an OpenAI-style port. Nothing that it says is trusted."""
