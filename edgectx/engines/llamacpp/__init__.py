"""The engine that edgectx brings along: its agent, on the board's llama-cpp-python."""
